#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "codec/tiled/packet.h"

// Writes and reads the bit string of a dpcm-gr tile on the CPU, for the scalar and the SIMD code. Both move 8 bytes at
// a time, so they reach into the slack after the tile's data.
namespace rdv::dpcm_gr {

class BitWriter {
 public:
  // Starts at bit `at`. The bits before it in the same byte become 0.
  BitWriter(uint8_t* bytes, uint32_t at) : next_(bytes + at / 8), count_(static_cast<int>(at % 8)) {}

  // Appends at most 56 bits. `value` must have no higher bit set.
  void put(uint64_t value, int bits) {
    pending_ |= value << count_;
    std::memcpy(next_, &pending_, sizeof pending_);
    count_ += bits;
    next_ += count_ / 8;
    pending_ >>= count_ & ~7;
    count_ &= 7;
  }

 private:
  uint8_t* next_;
  uint64_t pending_ = 0;
  int count_;
};

struct BitReader {
  const uint8_t* bytes;

  // Returns the 64 bits from bit `at` on. The ninth byte is shifted in two steps, as a shift by 64 is undefined.
  [[nodiscard]] uint64_t window(uint32_t at) const {
    uint64_t low = 0;
    std::memcpy(&low, bytes + at / 8, sizeof low);
    return low >> at % 8 | uint64_t{bytes[at / 8 + 8]} << 1 << (63 - at % 8);
  }
};

// Lists the live components, in the order in which a block's units are stored.
struct LiveList {
  std::array<Component, kMaxComponents> components{};
  int count = 0;

  explicit LiveList(const tiled::TileShape& shape) {
    for (int c = 0; c < shape.layout.count; ++c) {
      if (shape.live.has(c)) components[count++] = shape.layout.components[c];
    }
  }
};

}  // namespace rdv::dpcm_gr
