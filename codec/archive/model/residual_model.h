#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/archive/model/range_coder.h"
#include "codec/common/bytes.h"

namespace rdv::archive {

// Returns about 2^kFractionBits times the logarithm to base 2. Small values are their own levels.
template <int kFractionBits>
constexpr int levelOf(uint32_t value) {
  const int shift = bitWidth(value | 1U << kFractionBits) - kFractionBits - 1;
  return (shift << kFractionBits) + static_cast<int>(value >> shift);
}

// Codes a photo's residuals of one expected size, as tokens whose frequencies it learns. A residual is folded to a
// number from 0 up, and its lowest bits are raw only where it is expected to be very large, since 0 may be likely even
// among large ones.
class ResidualModel {
 public:
  // `expected` is the mean size of a residual, in 32nds.
  explicit ResidualModel(uint32_t expected);

  // The folded residual has at most `bits` bits.
  [[gnu::always_inline]] int code(RangeCoder& coder, int folded, int bits) {
    const int token = coder.codeToken(tokenOf(folded >> rawBits_), starts_);
    counts_[token] += kIncrement;
    if (--untilRebuild_ == 0) rebuild();
    const auto codeLowest = [&](int count) {
      return count == 0 ? 0 : static_cast<int>(coder.codeRaw(folded & ((1 << count) - 1), count));
    };
    if (token < kDirectTokens) return token << rawBits_ | codeLowest(rawBits_);
    if (token == kTokens - 1) return codeLowest(bits);
    const int shift = token / 2 - 5 + rawBits_;
    return (2 + token % 2) << shift | codeLowest(shift);
  }

 private:
  static constexpr int kDirectTokens = 16;
  static constexpr uint32_t kIncrement = 32;

  static int tokenOf(uint32_t value) {
    return value < kDirectTokens ? static_cast<int>(value) : std::min(levelOf<1>(value) + 8, kTokens - 1);
  }
  void rebuild();

  TokenStarts starts_{};
  std::array<uint32_t, kTokens> counts_{};
  int rawBits_;
  int interval_ = 4;
  int untilRebuild_ = 0;
};

}  // namespace rdv::archive
