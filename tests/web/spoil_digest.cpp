// Copies the frames of an .rdv file from standard input to standard output, and gives one of them a wrong digest. The
// chunks' checksums are right, so only decoding finds the fault.
// usage: spoil_digest FRAME
#include <unistd.h>

#include <cstdio>
#include <string>

#include "container/reader.h"
#include "container/writer.h"
#include "platform/files/file_io.h"

namespace rdv {
namespace {

void copySpoiling(int64_t number) {
  FileSource source(STDIN_FILENO);
  FileSink sink(STDOUT_FILENO);
  Reader reader(source);
  Writer writer(sink, reader.metadata());
  writer.describe(reader.codec(), reader.video());
  while (std::optional<Record> record = reader.next()) {
    auto& frame = std::get<StoredFrame>(*record);
    if (frame.number == number) ++frame.packet.digest;
    writer.writeFrame(frame.packet, frame.time);
  }
  writer.finish();
}

}  // namespace
}  // namespace rdv

int main(int argc, char** argv) {
  try {
    rdv::copySpoiling(argc > 1 ? std::stoll(argv[1]) : 0);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
