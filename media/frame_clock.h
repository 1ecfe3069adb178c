#pragma once

#include <cstdint>
#include <optional>

#include "core/time.h"

namespace rdv {

// Gives every frame a timestamp that never falls, whatever the input states.
class FrameClock {
 public:
  FrameClock(Rational timeBase, Rational frameRate);

  // The duration stays 0 where the input has none.
  FrameTime next(std::optional<int64_t> pts, int64_t duration);
  // For a last frame without a duration: the latest step between frames, or else that of the rate.
  [[nodiscard]] int64_t usualDuration() const { return step_; }
  [[nodiscard]] bool ranBackwards() const { return ranBackwards_; }

 private:
  int64_t ticksPerSecond_;
  int64_t step_;
  int64_t offset_ = 0;
  std::optional<FrameTime> last_;
  bool ranBackwards_ = false;
};

}  // namespace rdv
