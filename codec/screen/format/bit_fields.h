#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "codec/common/bytes.h"

// Reads and writes the uncompressed bits of a packet's header, starting with the lowest bit of each byte.
//
// BitWriter and BitReader have the same interface, so that header.cpp states the syntax once for both directions. Each
// call takes the value to write, which a reader ignores, and returns the value that was written or read.
namespace rdv::screen {

class BitWriter {
 public:
  static constexpr bool kWrites = true;

  explicit BitWriter(std::vector<uint8_t>& bytes) : bytes_(bytes) {}

  uint32_t bits(int count, uint32_t value) {
    held_ |= (value & ((uint64_t{1} << count) - 1)) << heldBits_;
    for (heldBits_ += count; heldBits_ >= 8; heldBits_ -= 8, held_ >>= 8) bytes_.push_back(static_cast<uint8_t>(held_));
    return value;
  }
  static bool require(bool /*holds*/) { return true; }
  // Fills the last byte with zeros.
  void finish() { bits(7, 0); }

 private:
  std::vector<uint8_t>& bytes_;
  uint64_t held_ = 0;
  int heldBits_ = 0;
};

class BitReader {
 public:
  static constexpr bool kWrites = false;

  explicit BitReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  uint32_t bits(int count, uint32_t /*value*/) {
    const size_t end = at_ + count;
    if (!require(end <= 8 * bytes_.size())) return 0;
    uint64_t window = 0;
    if (at_ / 8 + sizeof window <= bytes_.size()) {
      std::memcpy(&window, &bytes_[at_ / 8], sizeof window);
    } else {
      for (size_t byte = bytes_.size(); byte > at_ / 8; --byte) window = window << 8 | bytes_[byte - 1];
    }
    const auto value = static_cast<uint32_t>(window >> (at_ % 8) & ((uint64_t{1} << count) - 1));
    at_ = end;
    return value;
  }

  // Marks the header as damaged unless the condition holds. Returns whether everything so far has been valid.
  bool require(bool holds) { return valid_ = valid_ && holds; }
  [[nodiscard]] size_t bytesUsed() const { return (at_ + 7) / 8; }

 private:
  std::span<const uint8_t> bytes_;
  size_t at_ = 0;
  bool valid_ = true;
};

template <class Bits>
bool codeFlag(Bits& io, bool value) {
  return io.bits(1, value ? 1 : 0) != 0;
}

// Codes an Exp-Golomb number of the given order, which the format calls a count. A unary prefix selects a range of
// 2^order values, or one of the doubling ranges after it. The value's offset within that range follows.
template <class Bits>
uint32_t codeCount(Bits& io, int order, uint32_t value) {
  uint64_t first = 0;
  while (codeFlag(io, value - first >= uint64_t{1} << order)) {
    first += uint64_t{1} << order++;
    if (!io.require(order <= 32)) return 0;
  }
  const uint64_t found = first + io.bits(order, static_cast<uint32_t>(value - first));
  return io.require(found >> 32 == 0) ? static_cast<uint32_t>(found) : 0;
}

}  // namespace rdv::screen
