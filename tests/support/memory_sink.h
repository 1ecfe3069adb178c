#pragma once

#include <vector>

#include "core/io.h"

// Lets tests write a file into memory.
namespace rdv {

class MemorySink final : public ByteSink {
 public:
  void write(std::span<const uint8_t> bytes) override { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  [[nodiscard]] const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
};

}  // namespace rdv
