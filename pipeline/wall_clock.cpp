#include "pipeline/wall_clock.h"

#include <cmath>

namespace rdv {

int64_t wallClockAt(std::chrono::steady_clock::time_point moment) {
  using Clock = std::chrono::steady_clock;
  // If the thread is descheduled between the readings, they are taken again.
  constexpr std::chrono::milliseconds kMaxReadingTime{5};
  for (;;) {
    const Clock::time_point before = Clock::now();
    const int64_t wallClock = wallClockNow();
    if (Clock::now() - before > kMaxReadingTime) continue;
    return wallClock - std::chrono::duration_cast<std::chrono::microseconds>(before - moment).count();
  }
}

bool WallClockJumps::jumpsAt(const Frame& frame) {
  constexpr double kMinJumpSeconds = 0.25;
  if (!frame.wallClock) return false;
  const double origin = toSeconds(*frame.wallClock, kMicrosecond) - toSeconds(frame.time.pts, frame.video->timeBase);
  const bool jumps = origin_ && std::abs(origin - *origin_) >= kMinJumpSeconds;
  if (jumps || !origin_) origin_ = origin;
  return jumps;
}

}  // namespace rdv
