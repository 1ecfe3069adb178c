#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/error.h"

// The interfaces through which container/ reads and writes bytes, so that it needs no operating system. Those for files
// are in platform/files/file_io.h. A failure throws ErrorKind::kFailed, without a file name.
namespace rdv {

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  // Writes all the bytes, or throws.
  virtual void write(std::span<const uint8_t> bytes) = 0;
};

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Waits for at least one byte, and returns how many it has read, or 0 at the end. A source without a size must be
  // read in order.
  virtual size_t read(uint64_t offset, std::span<uint8_t> into) = 0;
  // Returns the current size, or nothing if the source cannot seek.
  [[nodiscard]] virtual std::optional<uint64_t> size() const = 0;
};

// Reads from bytes in memory, which must outlive it.
class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return bytes_.size(); }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace rdv
