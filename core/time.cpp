#include "core/time.h"

#include <algorithm>
#include <chrono>
#include <limits>

namespace rdv {

int64_t wallClockNow() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

int64_t rescaleDown(int64_t ticks, Rational from, Rational to) {
  __extension__ using Wide = __int128;
  const Wide numerator = Wide{ticks} * from.num * to.den;
  const Wide denominator = Wide{from.den} * to.num;
  const Wide floor = numerator / denominator - (numerator % denominator < 0 ? 1 : 0);
  return static_cast<int64_t>(
      std::clamp<Wide>(floor, std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max()));
}

Nanoseconds toNanoseconds(int64_t ticks, Rational timeBase) {
  constexpr Nanoseconds kLimit = std::numeric_limits<Nanoseconds>::max() / 2;
  return std::clamp(rescaleDown(ticks, timeBase, kNanosecond), -kLimit, kLimit);
}

}  // namespace rdv
