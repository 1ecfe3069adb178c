#include "media/input/demux/file_changes.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>

namespace rdv {
namespace {

// NFS and SMB refuse a lease whenever their server has not granted one, so there a refusal says nothing about writers.
bool isOnNetworkFileSystem(int descriptor) {
  constexpr uint32_t kCifsMagic = 0xff534d42;
  constexpr uint32_t kSmb2Magic = 0xfe534d42;
  struct statfs system {};
  if (fstatfs(descriptor, &system) != 0) return true;
  const auto type = static_cast<uint32_t>(system.f_type);
  return type == NFS_SUPER_MAGIC || type == kCifsMagic || type == kSmb2Magic;
}

// Returns whether this process itself opened the file for writing, as it has when it reads an export back before
// closing it. An inherited descriptor lacks FD_CLOEXEC, and so does not count.
bool isOwnOutput(const struct stat& file) {
  std::error_code failure;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const auto descriptor = static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    struct stat status {};
    if (fstat(descriptor, &status) == 0 && status.st_dev == file.st_dev && status.st_ino == file.st_ino &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY && fcntl(descriptor, F_GETFD) == FD_CLOEXEC) {
      return true;
    }
  }
  return false;
}

// Linux refuses a read lease with EAGAIN while a file is open for writing. Only the file's owner may ask for one.
bool isOpenForWriting(int descriptor) {
  if (isOnNetworkFileSystem(descriptor)) return false;
  // A writer that opens the file during the lease causes a signal. SIGIO, the default, would end this process, whereas
  // SIGURG is ignored.
  if (fcntl(descriptor, F_SETSIG, SIGURG) != 0) return false;
  if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  fcntl(descriptor, F_SETLEASE, F_UNLCK);
  return false;
}

}  // namespace

std::optional<std::string> findConcurrentWrite(int descriptor, const struct stat& opened) {
  // In this order, a writer that finishes between the two checks is still noticed.
  if (isOpenForWriting(descriptor) && !isOwnOutput(opened)) return "it is still being written";
  struct stat now {};
  const bool changed =
      fstat(descriptor, &now) == 0 && (now.st_size != opened.st_size || now.st_mtim.tv_sec != opened.st_mtim.tv_sec ||
                                       now.st_mtim.tv_nsec != opened.st_mtim.tv_nsec);
  return changed ? std::optional("it changed while it was being read") : std::nullopt;
}

}  // namespace rdv
