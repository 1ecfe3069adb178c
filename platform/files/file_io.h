#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/io.h"
#include "platform/files/descriptor.h"

// Byte sources and sinks over file descriptors. Their errors do not name the file.
namespace rdv {

// The reader of a pipe has gone away. The process must ignore SIGPIPE to see this.
class BrokenPipe : public Error {
 public:
  BrokenPipe() : Error(ErrorKind::kFailed, "cannot write: the reader has gone away") {}
};

// Runs when a signal may have interrupted a wait. It may throw to give up; otherwise the wait goes on.
using OnInterrupt = std::function<void()>;

// Over a file, pipe or socket, blocking or not. It borrows the descriptor and has no buffer: Writer has one.
class FileSink final : public ByteSink {
 public:
  explicit FileSink(int descriptor, OnInterrupt onInterrupt = {})
      : descriptor_(descriptor), onInterrupt_(std::move(onInterrupt)) {}

  void write(std::span<const uint8_t> bytes) override;
  void sync() override;

 private:
  int descriptor_;
  OnInterrupt onInterrupt_;
};

// Likewise. Offsets count from where the descriptor stood. Several readers may share a regular file's source.
class FileSource final : public ByteSource {
 public:
  explicit FileSource(int descriptor, OnInterrupt onInterrupt = {});

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override;

 private:
  int descriptor_;
  OnInterrupt onInterrupt_;
  std::optional<uint64_t> start_;  // set for a regular file
};

// Waits at most that long, and returns whether a read would return at once, with bytes, the end or an error.
bool isReadableWithin(int descriptor, std::chrono::milliseconds timeout);
// Waits until that is so. It asks `stopping`, if that is set, first and then ten times a second, and returns false
// once the answer is yes.
bool awaitReadable(int descriptor, const std::function<bool()>& stopping);

// Opens a file, a FIFO or standard input ("-") that should hold a recording. Errors do not name it.
Descriptor openRdv(const std::string& path);

}  // namespace rdv
