#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// The bit writer of the tiled codecs' stream generator.
namespace rdv::reference::tiled {

// Writes the least significant bit first, which is the order in which BitReader reads.
class BitWriter {
 public:
  // Drops the bits of `value` that do not fit.
  void number(uint32_t value, int bits) {
    for (int i = 0; i < bits; ++i, ++position_) {
      if (position_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() |= static_cast<uint8_t>((value >> i & 1) << position_ % 8);
    }
  }
  void fillByte(uint32_t padding) { number(padding, static_cast<int>(8 * bytes_.size() - position_)); }

  [[nodiscard]] const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
};

}  // namespace rdv::reference::tiled
