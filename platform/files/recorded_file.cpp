#include "platform/files/recorded_file.h"

#include <fmt/core.h>
#include <sys/sendfile.h>

#include <filesystem>

#include "core/error_handling.h"
#include "core/signature.h"
#include "platform/files/file_names.h"
#include "platform/files/folders.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

// Returns a free name with a suffix. "a.rdv" and "old" give "a-old.rdv", or "a-old-2.rdv" if that name is taken.
std::string freeNameBeside(const fs::path& path, const char* suffix) {
  constexpr size_t kMaxStemBytes = 200;  // This leaves room for the suffix within the 255 bytes of a name.
  return firstFreeName(path.parent_path() / fmt::format("{}-{}{}", path.stem().string().substr(0, kMaxStemBytes),
                                                        suffix, path.extension().string()));
}

void copyContents(int from, int to) {
  constexpr size_t kStepBytes = size_t{1} << 30;
  off_t offset = 0;
  for (ssize_t copied = 1; copied != 0;) {
    copied = sendfile(to, from, &offset, kStepBytes);
    if (copied < 0 && errno != EINTR) throw systemError("write", errno);
  }
  if (fdatasync(to) != 0) throw systemError("write", errno);
}

}  // namespace

RecordedFile::~RecordedFile() {
  std::error_code ignored;
  if (isAt(path_) && fs::is_empty(path_, ignored)) unlink(path_.c_str());
  if (!oldFile_.empty()) restoreOldFile();
}

void RecordedFile::setOldFileAside() {
  const std::string name = freeNameBeside(target_, "old");
  if (!renameIfFree(target_, name)) throw systemError("write", errno);
  oldFile_ = name;
}

void RecordedFile::restoreOldFile() {
  if (const std::string name = freeNameBeside(target_, "new"); isAt(target_) && renameIfFree(target_, name)) {
    guard_.warn(fmt::format("the recording does not replace {}, and is kept as {}", target_, name));
  }
  if (!renameIfFree(oldFile_, target_)) guard_.warn(fmt::format("the earlier {} is kept as {}", target_, oldFile_));
}

void RecordedFile::watch(int descriptor) {
  if (fstat(descriptor, &identity_) != 0) throw systemError("write", errno);
  syncPath(parentFolder(path_));
}

bool RecordedFile::isAt(const std::string& path) const {
  const std::optional<FileStatus> status = statusOf(path, STDOUT_FILENO);
  return status && status->st_dev == identity_.st_dev && status->st_ino == identity_.st_ino;
}

bool RecordedFile::keepOnDisk(int descriptor) {
  if (fstat(descriptor, &identity_) != 0) throw systemError("write", errno);
  char first = 0;
  // Writing to a file that was truncated meanwhile restores its size, but leaves zeros in place of its signature.
  if (identity_.st_size != lseek(descriptor, 0, SEEK_CUR) ||
      (pread(descriptor, &first, 1, 0) == 1 && static_cast<uint8_t>(first) != kSignature.front())) {
    throw Error(ErrorKind::kFailed, "another program has overwritten the recording");
  }
  if (isAt(path_)) return false;
  std::error_code ignored;
  const std::string renamed = fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor), ignored);
  // NFS renames a deleted file that is still open, and removes it when it is closed.
  if (isAt(renamed) && !fs::path(renamed).filename().string().starts_with(".nfs")) {
    guard_.warn(fmt::format("{} was renamed, so the recording goes on in {}", path_, renamed));
    path_ = renamed;
    return false;
  }
  try {
    saveAgain(descriptor);
  } catch (const Error& error) {
    throw Error(ErrorKind::kFailed, "was deleted during the recording, which cannot be saved again: " + error.cause());
  }
  return true;
}

void RecordedFile::saveAgain(int descriptor) {
  displaced_ = isNameTaken(target_);
  const std::string name = displaced_ ? freeNameBeside(target_, "recovered") : target_;
  guard_.warn(fmt::format("{} was {}, so the whole recording is saved again as {}, and goes on there", path_,
                          isNameTaken(path_) ? "replaced" : "deleted", name));
  makeFolders(parentFolder(name), AccessLimit::ownerOnly());
  const Descriptor copy(open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR), "write");
  copyContents(descriptor, copy.get());
  if (dup3(copy.get(), descriptor, O_CLOEXEC) < 0) throw systemError("write", errno);
  path_ = name;
  watch(descriptor);
}

void RecordedFile::finish() {
  if (displaced_) throw Error(ErrorKind::kFailed, "was replaced by another program; the recording is in " + path_);
  if (oldFile_.empty()) return;
  unlink(std::exchange(oldFile_, {}).c_str());
  syncPath(parentFolder(target_));
}

}  // namespace rdv
