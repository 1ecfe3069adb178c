#include "capture/program_search.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/strings.h"

namespace rdv::capture {
namespace {

constexpr const char* kUsualPath = "/bin:/usr/bin";
constexpr size_t kFirstLineBytes = 256;  // that the kernel reads of a script

int whyNotExecutable(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) != 0) return errno;
  return S_ISREG(status.st_mode) ? 0 : EACCES;
}

// Empty unless the file is a script that names one.
std::string interpreterOf(const std::string& path) {
  std::string start(kFirstLineBytes, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  const size_t first = start.find_first_not_of(" \t", 2);
  const size_t end = start.find_first_of(std::string_view(" \t\n\0", 4), first);
  return start.starts_with("#!") && end != std::string::npos ? start.substr(first, end - first) : "";
}

int whyFileFails(const std::string& path) {
  if (const int error = whyNotExecutable(path); error != 0) return error;
  const std::string interpreter = interpreterOf(path);
  return interpreter.empty() ? 0 : whyNotExecutable(interpreter);
}

}  // namespace

int whyNotRunnable(const std::string& name) {
  if (name.empty() || name.find('/') != std::string::npos) return whyFileFails(name);
  const char* path = std::getenv("PATH");
  int verdict = ENOENT;
  for (const std::string_view folder : splitAt(path == nullptr ? kUsualPath : path, ':')) {
    const int error = whyFileFails(std::filesystem::path(folder) / name);
    if (error == 0) return 0;
    if (error == EACCES) verdict = error;
  }
  return verdict;
}

}  // namespace rdv::capture
