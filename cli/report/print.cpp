#include "cli/report/print.h"

#include <cerrno>
#include <cstdio>

#include "platform/files/file_io.h"

namespace rdv::cli {
namespace {

[[noreturn]] void failToPrint() {
  if (errno == EPIPE) throw BrokenPipe();
  throw systemError("write", errno).inFile("standard output");
}

}  // namespace

void printOut(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failToPrint();
}

void flushOut() {
  if (std::fflush(stdout) != 0) failToPrint();
}

void printError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace rdv::cli
