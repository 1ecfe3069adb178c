#pragma once

#include <functional>
#include <span>

#include "tests/reference/archive/terms.h"

// Follows docs/format/archive.md, "The arithmetic decoder".
namespace rdv::reference::archive {

using Starts = std::array<uint64_t, 32>;

// Lets a test generate streams, and is no part of the format. It is called before each `bit` with the decoder's range,
// its offset and the number of bytes that it has read, and returns the offset to go on with.
using Steering = std::function<uint64_t(uint64_t range, uint64_t offset, size_t bytesRead)>;

class ArithmeticDecoder {
 public:
  explicit ArithmeticDecoder(std::span<const uint8_t> bytes, Steering steering = {})
      : bytes_(bytes), steering_(std::move(steering)) {
    for (int i = 0; i < 6; ++i) appendByte();
  }

  bool bit(int p) {
    if (steering_) offset_ = steering_(range_, offset_, next_);
    const uint64_t s = (range_ >> 16) * p;
    const bool one = offset_ < s;
    narrow(one ? 0 : s, one ? s : range_ - s);
    return one;
  }

  // Reads at most 31 bits.
  int raw(int n) {
    if (n > 16) {
      const int high = raw(n - 16);
      return (high << 16) + raw(16);
    }
    const uint64_t u = range_ >> n;
    const uint64_t last = (1U << n) - 1;
    const uint64_t v = std::min(offset_ / u, last);
    narrow(u * v, v == last ? range_ - u * v : u);
    return static_cast<int>(v);
  }

  int token(const Starts& starts) {
    const uint64_t u = range_ >> 15;
    const uint64_t target = offset_ / u;
    int t = 0;
    while (t < 31 && starts[t + 1] <= target) ++t;
    const uint64_t end = t == 31 ? range_ : u * starts[t + 1];
    narrow(u * starts[t], end - u * starts[t]);
    return t;
  }

  // Reads a `raw(bits_c)` for each channel, and returns the word that has these values and the constants.
  uint32_t rawWord(const Channels& channels) {
    uint32_t word = channels.constants();
    for (int c = 0; c < channels.count(); ++c) word |= channels.placed(c, raw(channels.bits(c)));
    return word;
  }

 private:
  void narrow(uint64_t start, uint64_t size) {
    offset_ -= start;
    range_ = size;
    if (range_ >= uint64_t{1} << 32) return;
    range_ *= 65536;
    appendByte();
    appendByte();
  }

  void appendByte() {
    offset_ = offset_ * 256 + (next_ < bytes_.size() ? bytes_[next_] : 0);
    ++next_;
  }

  std::span<const uint8_t> bytes_;
  Steering steering_;
  size_t next_ = 0;
  uint64_t range_ = uint64_t{1} << 48;
  uint64_t offset_ = 0;
};

}  // namespace rdv::reference::archive
