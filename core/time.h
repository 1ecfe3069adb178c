#pragma once

#include <cstdint>

namespace rdv {

struct Rational {
  int32_t num = 0;
  int32_t den = 1;

  bool operator==(const Rational&) const = default;
};

// A rate gives the length of its tick, and that length the rate.
constexpr Rational reciprocal(Rational value) { return {value.den, value.num}; }

using Nanoseconds = int64_t;
inline constexpr Rational kNanosecond{1, 1'000'000'000};
inline constexpr Rational kMicrosecond{1, 1'000'000};
inline constexpr Nanoseconds kNanosecondsPerMicrosecond = 1000;

// The timestamps of a recording may fall by up to this many microseconds. An encoder takes a larger fall in its source
// for a clock that has started again, and moves the frames behind those before.
inline constexpr int64_t kLongestFall = 500'000;

// Times that people type are rounded. One that is this close to a frame's start means that frame.
inline constexpr Nanoseconds kTypedTimeSlack = 1000;

// In ticks of the stream's time base.
struct FrameTime {
  int64_t pts = 0;
  int64_t duration = 0;

  bool operator==(const FrameTime&) const = default;
};

constexpr double toSeconds(int64_t ticks, Rational timeBase) {
  return static_cast<double>(ticks) * timeBase.num / timeBase.den;
}

// Files of variable rate often declare their time base as their rate.
constexpr bool isBelievable(Rational frameRate) {
  constexpr double kFastest = 240;
  return frameRate.num > 0 && toSeconds(1, frameRate) <= kFastest;
}

// The last tick of `to` that is not after `ticks` of `from`, saturated. Both time bases are positive.
int64_t rescaleDown(int64_t ticks, Rational from, Rational to);

// Rounded down, and kept small enough that the sum or difference of two results cannot overflow.
Nanoseconds toNanoseconds(int64_t ticks, Rational timeBase);

}  // namespace rdv
