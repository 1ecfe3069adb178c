#include "core/time.h"

#include <algorithm>
#include <limits>

namespace rdv {

Nanoseconds toNanoseconds(int64_t ticks, Rational timeBase) {
  constexpr Nanoseconds kLimit = std::numeric_limits<Nanoseconds>::max() / 2;
  return std::clamp(rescaleDown(ticks, timeBase, kNanosecond), -kLimit, kLimit);
}

}  // namespace rdv
