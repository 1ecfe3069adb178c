#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/io.h"
#include "platform/files/descriptor.h"

// Implements the byte sources and sinks of core/io.h over file descriptors, which is how the tools and librdv give
// files to the portable core. Errors do not name the file.
namespace rdv {

// FileSink throws this if the reader of a pipe has gone away, provided that SIGPIPE is ignored or blocked. The tools
// catch it by type and end silently, so it must be rethrown with `throw;` and not copied into an Error.
class BrokenPipe : public Error {
 public:
  BrokenPipe() : Error(ErrorKind::kFailed, "cannot write: the reader has gone away") {}
};

// Runs when a signal may have interrupted a wait. It may throw to give up; otherwise the wait goes on.
using OnInterrupt = std::function<void()>;

// Writes to a file, a pipe or a socket, blocking or not. It borrows the descriptor, and leaves buffering to Writer.
class FileSink final : public ByteSink {
 public:
  explicit FileSink(int descriptor, OnInterrupt onInterrupt = {})
      : descriptor_(descriptor), onInterrupt_(std::move(onInterrupt)) {}

  void write(std::span<const uint8_t> bytes) override;
  // Waits until what was written would survive a power cut. For a pipe, a socket or a device it does nothing.
  void sync();
  // Starts moving what was written to the disk and returns at once, so that a later `sync` has less to wait for.
  void startSync() const;

 private:
  int descriptor_;
  OnInterrupt onInterrupt_;
};

// Reads from the same kinds of borrowed descriptor. Offsets count from the descriptor's position at construction.
// Several readers may share the source of a regular file, and any other must be read in order.
class FileSource final : public ByteSource {
 public:
  explicit FileSource(int descriptor, OnInterrupt onInterrupt = {});

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override;

 private:
  int descriptor_;
  OnInterrupt onInterrupt_;
  std::optional<uint64_t> start_;  // the initial position in a regular file; otherwise empty
};

// Waits for at most `timeout`, and returns whether a read would return at once, with bytes, the end or an error.
bool isReadableWithin(int descriptor, std::chrono::milliseconds timeout);
// Waits until a read would return at once. It calls `stopping`, if that is set, at the start and then ten times a
// second, and returns false once that returns true.
bool awaitReadable(int descriptor, const std::function<bool()>& stopping);

// Opens a file, a FIFO or standard input ("-") that should hold a recording. Errors do not name it.
Descriptor openRdv(const std::string& path);

}  // namespace rdv
