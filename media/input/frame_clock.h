// Fills in the timestamps that an input lacks, for Source. Exports and cuts share its default for an unknown frame
// rate, and the correction of edit lists shares its limit on timestamps.

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/time.h"

namespace rdv {

// This is far longer than any recording, and small enough that sums of a few such values cannot overflow.
inline constexpr int64_t kMaxTicks = int64_t{1} << 60;

constexpr int64_t clampTicks(int64_t ticks) { return std::clamp(ticks, -kMaxTicks, kMaxTicks); }

// Returns the seconds from one frame to the next. An unknown rate counts as 25 frames a second, as it does in FFmpeg.
constexpr Rational framePeriod(Rational frameRate) {
  return frameRate.num > 0 ? reciprocal(frameRate) : Rational{1, 25};
}

// A frame keeps its own timestamp if it has one, and otherwise starts where the previous frame ends.
class FrameClock {
 public:
  FrameClock(Rational timeBase, Rational frameRate);

  // Returns the time of the next frame, in ticks of the time base. The duration stays 0 if the input states none.
  FrameTime next(std::optional<int64_t> pts, int64_t duration);
  // Returns a duration for a frame that has none and that no later timestamp follows. It is the latest step between two
  // frames or, before there is one, the period of the frame rate.
  [[nodiscard]] int64_t fallbackDuration() const { return step_; }

 private:
  int64_t step_;
  std::optional<FrameTime> last_;
};

}  // namespace rdv
