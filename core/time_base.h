#pragma once

#include <cstdint>
#include <optional>

#include "core/time.h"

// Exact arithmetic on time bases, for moving and cutting streams without rounding them apart.
namespace rdv {

inline constexpr Rational kMillisecond{1, 1000};
inline constexpr Nanoseconds kOneMillisecond = 1'000'000;
inline constexpr Nanoseconds kOneSecond = 1'000'000'000;

// Like rescaleDown, but to the nearest tick (a tie goes up), or to the first tick that is not earlier.
int64_t rescaleNearest(int64_t ticks, Rational from, Rational to);
int64_t rescaleUp(int64_t ticks, Rational from, Rational to);

// Returns the sum, or throws ErrorKind::kFailed if that is too large.
int64_t movedTicks(int64_t ticks, int64_t shift);

// Returns the coarsest time base in which the ticks of both are whole, or `a` itself if that will do. There is none if
// its numbers would not fit.
std::optional<Rational> commonTimeBase(Rational a, Rational b);

// Returns how far a time is from the nearest tick.
Nanoseconds distanceFromTick(Nanoseconds time, Rational timeBase);

// A stretch of time, which includes its beginning but not its end.
struct TimeSpan {
  // These stand for an open end. They lie beyond all that toNanoseconds returns.
  static constexpr Nanoseconds kEarliest = INT64_MIN / 2 - 1;
  static constexpr Nanoseconds kLatest = INT64_MAX / 2 + 1;

  Nanoseconds begin = kEarliest;
  Nanoseconds end = kLatest;
};

}  // namespace rdv
