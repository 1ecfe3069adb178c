#pragma once

#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/error.h"

namespace rdv {

// Owns a file descriptor.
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

}  // namespace rdv
