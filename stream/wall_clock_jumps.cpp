#include "stream/wall_clock_jumps.h"

#include <cmath>

namespace rdv {

bool WallClockJumps::jumpsAt(const Frame& frame) {
  constexpr double kMinJumpSeconds = 0.01;  // This is twice the error with which the two clocks are compared.
  if (!frame.wallClock) return false;
  const double origin =
      toSeconds(*frame.wallClock, kMicrosecondTimeBase) - toSeconds(frame.time.pts, frame.video->timeBase);
  const bool jumps = origin_ && std::abs(origin - *origin_) >= kMinJumpSeconds;
  if (jumps || !origin_) origin_ = origin;
  return jumps;
}

}  // namespace rdv
