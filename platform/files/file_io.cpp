#include "platform/files/file_io.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace rdv {
namespace {

// Handles errno after a failed call. It returns once the call is worth repeating, and otherwise throws.
void awaitRetry(int descriptor, short event, const char* action, const OnInterrupt& onInterrupt) {
  if (errno == EAGAIN) {
    pollfd wanted{.fd = descriptor, .events = event};
    if (poll(&wanted, 1, -1) >= 0) return;
  }
  const int number = errno;
  if (number == EPIPE) throw BrokenPipe();
  if (number != EINTR) throw systemError(action, number);
  if (onInterrupt) onInterrupt();
}

struct stat statusOf(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) throw systemError("read", errno);
  return status;
}

}  // namespace

void FileSink::write(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) {
      awaitRetry(descriptor_, POLLOUT, "write", onInterrupt_);
      continue;
    }
    bytes = bytes.subspan(written);
    // A signal that arrives after the first byte shows only as a short count.
    if (!bytes.empty() && onInterrupt_) onInterrupt_();
  }
}

void FileSink::sync() {
  while (fdatasync(descriptor_) != 0) {
    if (errno == EINVAL || errno == ENOTSUP) return;  // A pipe, a socket or a device has nothing to sync.
    awaitRetry(descriptor_, POLLOUT, "write", onInterrupt_);
  }
}

void FileSink::startSync() const { sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

FileSource::FileSource(int descriptor, OnInterrupt onInterrupt)
    : descriptor_(descriptor), onInterrupt_(std::move(onInterrupt)) {
  if (!S_ISREG(statusOf(descriptor).st_mode)) return;
  if (const off_t start = lseek(descriptor, 0, SEEK_CUR); start >= 0) start_ = start;
}

size_t FileSource::read(uint64_t offset, std::span<uint8_t> into) {
  for (;;) {
    const ssize_t got = start_ ? pread(descriptor_, into.data(), into.size(), static_cast<off_t>(*start_ + offset))
                               : ::read(descriptor_, into.data(), into.size());
    if (got >= 0) return got;
    awaitRetry(descriptor_, POLLIN, "read", onInterrupt_);
  }
}

std::optional<uint64_t> FileSource::size() const {
  if (!start_) return std::nullopt;
  return std::max<uint64_t>(statusOf(descriptor_).st_size, *start_) - *start_;
}

bool isReadableWithin(int descriptor, std::chrono::milliseconds timeout) {
  pollfd state{.fd = descriptor, .events = POLLIN};
  const int ready = poll(&state, 1, static_cast<int>(timeout.count()));
  return ready > 0 || (ready < 0 && errno != EINTR);
}

bool awaitReadable(int descriptor, const std::function<bool()>& stopping) {
  constexpr std::chrono::milliseconds kPollPeriod{100};
  while (!stopping || !stopping()) {
    if (isReadableWithin(descriptor, kPollPeriod)) return true;
  }
  return false;
}

Descriptor openRdv(const std::string& path) {
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    throw Error(ErrorKind::kFailed, "is a folder, not an .rdv file");
  }
  return openInputFile(path);
}

}  // namespace rdv
