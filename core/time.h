#pragma once

#include <cstdint>

namespace rdv {

struct Rational {
  int32_t num = 0;
  int32_t den = 1;

  bool operator==(const Rational&) const = default;
};

// In ticks of the stream's time base.
struct FrameTime {
  int64_t pts = 0;
  int64_t duration = 0;

  bool operator==(const FrameTime&) const = default;
};

constexpr double toSeconds(int64_t ticks, Rational timeBase) {
  return static_cast<double>(ticks) * timeBase.num / timeBase.den;
}

// In microseconds since 1970 UTC.
int64_t wallClockNow();

// Files of variable rate often declare their time base as their rate.
constexpr bool isBelievable(Rational frameRate) {
  constexpr double kFastest = 240;
  return frameRate.num > 0 && toSeconds(1, frameRate) <= kFastest;
}

// The last tick of `to` that is not after `ticks` of `from`, saturated. Both time bases are positive.
int64_t rescaleDown(int64_t ticks, Rational from, Rational to);

}  // namespace rdv
