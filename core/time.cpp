#include "core/time.h"

#include <algorithm>
#include <limits>

namespace rdv {
namespace {

__extension__ using Wide = __int128;

enum class Rounding : uint8_t { kDown, kNearest, kUp };

// Converts with 128-bit integers, which cannot overflow. It adds a bias and then rounds towards minus infinity.
int64_t rescale(int64_t ticks, Rational from, Rational to, Rounding rounding) {
  const Wide denominator = Wide{from.den} * to.num;
  const Wide bias = rounding == Rounding::kUp ? denominator - 1 : rounding == Rounding::kNearest ? denominator / 2 : 0;
  const Wide numerator = Wide{ticks} * from.num * to.den + bias;
  const Wide floor = numerator / denominator - (numerator % denominator < 0 ? 1 : 0);
  return static_cast<int64_t>(std::clamp<Wide>(floor, INT64_MIN, INT64_MAX));
}

}  // namespace

int64_t rescaleDown(int64_t ticks, Rational from, Rational to) { return rescale(ticks, from, to, Rounding::kDown); }
int64_t rescaleNearest(int64_t ticks, Rational from, Rational to) {
  return rescale(ticks, from, to, Rounding::kNearest);
}
int64_t rescaleUp(int64_t ticks, Rational from, Rational to) { return rescale(ticks, from, to, Rounding::kUp); }

Nanoseconds toNanoseconds(int64_t ticks, Rational timeBase) {
  constexpr Nanoseconds kLimit = std::numeric_limits<Nanoseconds>::max() / 2;
  return std::clamp(rescaleDown(ticks, timeBase, kNanosecondTimeBase), -kLimit, kLimit);
}

}  // namespace rdv
