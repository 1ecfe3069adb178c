#include "media/input/frame_clock.h"

#include <algorithm>

namespace rdv {
namespace {

// This is far longer than any recording, and small enough that sums of a few such values cannot overflow.
constexpr int64_t kMaxTicks = int64_t{1} << 60;

int64_t clampTicks(int64_t ticks) { return std::clamp(ticks, -kMaxTicks, kMaxTicks); }

}  // namespace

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
