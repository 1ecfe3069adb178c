#include "platform/files/file_status.h"

#include <unistd.h>

#include <filesystem>

namespace rdv {

namespace fs = std::filesystem;

std::optional<FileStatus> statusOf(const std::string& path, int standardDescriptor) {
  FileStatus status{};
  if ((path == "-" ? fstat(standardDescriptor, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return status;
}

bool isStandardOutput(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

bool isStream(const std::string& path) {
  const auto status = statusOf(path, STDIN_FILENO);
  return status && !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode);
}

bool isNameTaken(const std::string& path) {
  FileStatus status{};
  return lstat(path.c_str(), &status) == 0;
}

std::string canonicalPath(const std::string& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : resolved.native();
}

std::string parentFolder(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder;
}

}  // namespace rdv
