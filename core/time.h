#pragma once

#include <cstdint>

// Defines how all layers represent time. A stream counts time in whole ticks, and its time base is the length of one
// tick in seconds, as in FFmpeg. Times of different streams are compared in nanoseconds. core/time_base.h has the
// further arithmetic that editing needs.
namespace rdv {

// An exact fraction, such as a time base, a frame rate or an aspect ratio.
struct Rational {
  int32_t num = 0;
  int32_t den = 1;

  bool operator==(const Rational&) const = default;
};

// Turns a rate into the time base with one tick for each frame, or the other way round.
constexpr Rational reciprocal(Rational value) { return {value.den, value.num}; }

using Nanoseconds = int64_t;
inline constexpr Nanoseconds kOneMillisecond = 1'000'000;
inline constexpr Nanoseconds kOneSecond = 1'000'000'000;
inline constexpr Rational kNanosecondTimeBase{1, 1'000'000'000};
inline constexpr Rational kMicrosecondTimeBase{1, 1'000'000};
inline constexpr Rational kMillisecondTimeBase{1, 1000};
inline constexpr Nanoseconds kNanosecondsPerMicrosecond = 1000;

// The timestamps of a recording may step back by up to this many microseconds. An encoder treats a larger step in its
// source as a restart of the clock, and shifts the later frames so that they follow the earlier ones.
inline constexpr int64_t kMaxBackwardStep = 500'000;

// Users type rounded times, so a typed time that is this close to the start of a frame selects that frame.
inline constexpr Nanoseconds kTypedTimeSlack = 1000;

// The presentation time and the duration of a frame, in ticks of its stream's time base.
struct FrameTime {
  int64_t pts = 0;
  int64_t duration = 0;

  bool operator==(const FrameTime&) const = default;
};

constexpr double toSeconds(int64_t ticks, Rational timeBase) {
  return static_cast<double>(ticks) * timeBase.num / timeBase.den;
}

// Returns whether a declared frame rate is likely to be the real one. A file of variable rate often declares the
// reciprocal of its time base instead, such as 1000.
constexpr bool isPlausibleFrameRate(Rational frameRate) {
  constexpr double kMaxRate = 240;
  return frameRate.num > 0 && toSeconds(1, frameRate) <= kMaxRate;
}

// These convert ticks from one time base to another. Both time bases must be positive. The result is exact before it is
// rounded, and saturates at the limits of int64_t. rescaleNearest rounds a tie up.
int64_t rescaleDown(int64_t ticks, Rational from, Rational to);
int64_t rescaleNearest(int64_t ticks, Rational from, Rational to);
int64_t rescaleUp(int64_t ticks, Rational from, Rational to);

// Converts ticks to nanoseconds, rounding down. The result is clamped to half the range of int64_t, so that the sum or
// the difference of two results cannot overflow.
Nanoseconds toNanoseconds(int64_t ticks, Rational timeBase);

}  // namespace rdv
