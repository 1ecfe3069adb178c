#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/error.h"

// Provides ownership of POSIX file descriptors, for all native code that opens a file, a pipe or a socket.
namespace rdv {

// Owns a file descriptor, and closes it on destruction.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of a system call, and throws "cannot ACTION: CAUSE" if that failed.
  Descriptor(int value, const char* action) : value_(value) {
    if (value_ < 0) throw systemError(action, errno);
  }
  Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Descriptor() {
    if (value_ >= 0) close(value_);
  }

  [[nodiscard]] int get() const { return value_; }
  explicit operator bool() const { return value_ >= 0; }

 private:
  int value_ = -1;
};

// Opens a file, a FIFO or standard input ("-") for reading. Without O_NONBLOCK, opening a FIFO would wait for its
// writer in a call that nothing can stop.
inline Descriptor openInputFile(const std::string& path) {
  return {path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK),
          "open"};
}

}  // namespace rdv
