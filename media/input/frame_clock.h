#pragma once

#include <cstdint>
#include <optional>

#include "core/time.h"

namespace rdv {

// The seconds from one frame to the next. An unknown rate counts as 25 frames a second, as it does in FFmpeg.
constexpr Rational frameStep(Rational frameRate) { return frameRate.num > 0 ? reciprocal(frameRate) : Rational{1, 25}; }

// Gives every frame its own timestamp, and derives those that the input lacks.
class FrameClock {
 public:
  FrameClock(Rational timeBase, Rational frameRate);

  // The duration stays 0 where the input has none.
  FrameTime next(std::optional<int64_t> pts, int64_t duration);
  // For a frame without a duration that no later time follows: the latest step between frames, or else that of the
  // rate.
  [[nodiscard]] int64_t usualDuration() const { return step_; }

 private:
  int64_t step_;
  std::optional<FrameTime> last_;
};

}  // namespace rdv
