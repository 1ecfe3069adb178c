#include "tests/reference/symbols.h"

namespace rdv::reference {

int Symbols::token(Family family, int context) {
  const int value = nextToken(family, context);
  ++tokens_;
  return value;
}

int Symbols::raw(int n) {
  if (n <= 14) return nextBits(n);
  const int low = nextBits(8);
  return low + (nextBits(n - 8) << 8);
}

int Symbols::number(Family family, int context, int direct, int bound) {
  beforeNumber(family, direct, bound);
  const int t = token(family, context);
  if (t < direct) return t;
  if (t == 31) return raw(16);
  const int n = (t - direct) / 2 + 1;
  return ((2 + (t - direct) % 2) << n) + direct - 4 + raw(n);
}

RansDecoder::RansDecoder(std::span<const uint8_t> bytes, std::span<const Table> tables)
    : bytes_(bytes), tables_(tables) {
  if (bytes_.size() % 2 == 1) {
    z_ = bytes_[0];
    bytes_ = bytes_.subspan(1);
  }
  renormalise();
  renormalise();
}

int RansDecoder::nextToken(Family family, int context) {
  const Table& table = tables_[contextNumber(family, context)];
  const uint32_t p = z_ % 4096;
  int value = 0;
  while (p >= table.start[value + 1]) ++value;
  z_ = table.frequency(value) * (z_ >> 12) + p - table.start[value];
  renormalise();
  return value;
}

int RansDecoder::nextBits(int n) {
  const uint32_t value = z_ % (1U << n);
  z_ >>= n;
  renormalise();
  return static_cast<int>(value);
}

void RansDecoder::renormalise() {
  if (z_ >= 65536 || bytes_.empty()) return;
  z_ = z_ * 65536 + bytes_[0] + bytes_[1] * 256U;
  bytes_ = bytes_.subspan(2);
}

}  // namespace rdv::reference
