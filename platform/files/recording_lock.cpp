#include "platform/files/recording_lock.h"

#include <cstdint>

#include "platform/files/file_status.h"

namespace rdv {
namespace {

using Lock = struct flock;

// The lock covers a byte that no file reaches, since some network file systems keep readers from locked bytes.
Lock lockOfType(short type) { return {.l_type = type, .l_whence = SEEK_SET, .l_start = INT64_MAX - 1, .l_len = 1}; }

}  // namespace

RecordingLock::RecordingLock(int descriptor) {
  FileStatus status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return;
  descriptor_ = {fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "lock the file"};
  const Lock lock = lockOfType(F_WRLCK);
  fcntl(descriptor, F_OFD_SETLK, &lock);
}

// Closing is not enough, because a shell or the library's caller may hold the same open file. A forked child shares
// the lock too, and must leave it to its parent.
RecordingLock::~RecordingLock() {
  const Lock lock = lockOfType(F_UNLCK);
  if (descriptor_ && process_ == getpid()) fcntl(descriptor_.get(), F_OFD_SETLK, &lock);
}

bool isBeingRecorded(int descriptor) {
  Lock lock = lockOfType(F_WRLCK);
  return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool isBeingRecorded(const std::string& path) {
  if (path == "-") return isBeingRecorded(STDIN_FILENO);
  if (isStream(path)) return false;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  return descriptor >= 0 && isBeingRecorded(Descriptor(descriptor, "open").get());
}

}  // namespace rdv
