#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/error.h"

// Where a container's bytes come from and go to. Failures are ErrorKind::kFailed, without a file name.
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
