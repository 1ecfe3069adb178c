#pragma once

#include <cstdint>
#include <optional>

#include "core/time.h"

// Exact arithmetic on time bases, for the code that cuts, joins and exports recordings. It lets streams with different
// time bases be moved together without rounding them out of sync.
namespace rdv {

// Returns `ticks + shift`, or throws ErrorKind::kFailed if that overflows.
int64_t shiftTicks(int64_t ticks, int64_t shift);

// Returns the coarsest time base in which every tick of `a` and of `b` is a whole number of ticks. If `b` is a
// multiple of `a`, the result is `a`. Returns nothing if the fraction does not fit a Rational.
std::optional<Rational> commonTimeBase(Rational a, Rational b);

// Returns how far a time is from the nearest tick.
Nanoseconds distanceFromTick(Nanoseconds time, Rational timeBase);

// An interval of time, which includes `begin` but not `end`.
struct TimeSpan {
  // These stand for an open end. They lie beyond all that toNanoseconds returns.
  static constexpr Nanoseconds kEarliest = INT64_MIN / 2 - 1;
  static constexpr Nanoseconds kLatest = INT64_MAX / 2 + 1;

  Nanoseconds begin = kEarliest;
  Nanoseconds end = kLatest;
};

}  // namespace rdv
