#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/error.h"

// Where a container's bytes come from and go to. Failures are Fault::kFailed, without a file name.
namespace rdv {

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  // Takes all the bytes or throws.
  virtual void write(std::span<const uint8_t> bytes) = 0;
  // Returns when what was written would survive a power cut, where the sink can promise that.
  virtual void sync() {}
};

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Waits for at least one byte, and returns 0 at the end. A source without a size is read in order.
  virtual size_t read(uint64_t offset, std::span<uint8_t> into) = 0;
  // The size at this moment, if any offset can be read.
  [[nodiscard]] virtual std::optional<uint64_t> size() const = 0;
};

// The reader of a pipe has gone away. The process must ignore SIGPIPE to see this.
class BrokenPipe : public Error {
 public:
  BrokenPipe() : Error(Fault::kFailed, "cannot write: the reader has gone away") {}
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

class MemorySink final : public ByteSink {
 public:
  void write(std::span<const uint8_t> bytes) override { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  [[nodiscard]] const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
};

// Borrows its bytes.
class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return bytes_.size(); }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace rdv
