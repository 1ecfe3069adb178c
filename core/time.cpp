#include "core/time.h"

#include <algorithm>
#include <chrono>
#include <limits>

namespace rdv {

int64_t wallClockNow() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

Nanoseconds toNanoseconds(int64_t ticks, Rational timeBase) {
  constexpr Nanoseconds kLimit = std::numeric_limits<Nanoseconds>::max() / 2;
  return std::clamp(rescaleDown(ticks, timeBase, kNanosecond), -kLimit, kLimit);
}

}  // namespace rdv
