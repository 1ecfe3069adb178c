#include "media/input/frame_clock.h"

#include <algorithm>

namespace rdv {

FrameClock::FrameClock(Rational timeBase, Rational frameRate)
    : step_(std::max<int64_t>(1, rescaleDown(1, framePeriod(frameRate), timeBase))) {}

FrameTime FrameClock::next(std::optional<int64_t> pts, int64_t duration) {
  const int64_t expected = last_ ? clampTicks(last_->pts + (last_->duration > 0 ? last_->duration : step_)) : 0;
  FrameTime time{pts ? clampTicks(*pts) : expected, std::clamp<int64_t>(duration, 0, kMaxTicks)};
  if (last_ && time.pts > last_->pts) step_ = time.pts - last_->pts;
  last_ = time;
  return time;
}

}  // namespace rdv
