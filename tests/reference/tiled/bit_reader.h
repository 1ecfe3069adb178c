#pragma once

#include "tests/reference/tiled/decoder.h"

// The bit reader of the tiled codecs' reference decoder.
namespace rdv::reference::tiled {

inline void damagedIf(bool broken, const char* rule) {
  if (broken) throw Damage(rule);
}

// Reads from the lowest bit of the first byte on, and each number from its lowest bit. Little-endian numbers, the
// fields of rdvideo and the index of diff-index all lie in this order.
class BitReader {
 public:
  // Reading beyond the end breaks `rule`.
  BitReader(std::span<const uint8_t> bytes, const char* rule) : bytes_(bytes), rule_(rule) {}

  uint32_t number(int bits) {
    uint32_t value = 0;
    for (int i = 0; i < bits; ++i, ++position_) {
      damagedIf(position_ / 8 >= bytes_.size(), rule_);
      value |= static_cast<uint32_t>(bytes_[position_ / 8] >> position_ % 8 & 1) << i;
    }
    return value;
  }
  int small(int bits) { return static_cast<int>(number(bits)); }
  bool flag() { return number(1) == 1; }

  std::vector<uint8_t> bytes(int count) {
    std::vector<uint8_t> taken(count);
    for (uint8_t& byte : taken) byte = static_cast<uint8_t>(number(8));
    return taken;
  }

  void skipToByte() { position_ = (position_ + 7) / 8 * 8; }
  void mustBeAtEnd() const { damagedIf(position_ != 8 * bytes_.size(), rule_); }

 private:
  std::span<const uint8_t> bytes_;
  const char* rule_;
  size_t position_ = 0;
};

}  // namespace rdv::reference::tiled
