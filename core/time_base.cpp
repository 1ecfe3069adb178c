#include "core/time_base.h"

#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace rdv {

int64_t shiftTicks(int64_t ticks, int64_t shift) {
  int64_t moved = 0;
  if (__builtin_add_overflow(ticks, shift, &moved)) throw Error(ErrorKind::kFailed, "a timestamp is too large to move");
  return moved;
}

std::optional<Rational> commonTimeBase(Rational a, Rational b) {
  const int64_t aTicks = int64_t{a.num} * b.den;  // both in units of 1 / (a.den * b.den)
  const int64_t num = std::gcd(aTicks, int64_t{b.num} * a.den);
  if (num == aTicks) return a;
  const int64_t den = int64_t{a.den} * b.den;
  const int64_t factor = std::gcd(num, den);
  if (!std::in_range<int32_t>(num / factor) || !std::in_range<int32_t>(den / factor)) return std::nullopt;
  return Rational{static_cast<int32_t>(num / factor), static_cast<int32_t>(den / factor)};
}

Nanoseconds distanceFromTick(Nanoseconds time, Rational timeBase) {
  return std::abs(time - toNanoseconds(rescaleNearest(time, kNanosecondTimeBase, timeBase), timeBase));
}

}  // namespace rdv
