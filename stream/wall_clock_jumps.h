#pragma once

#include <optional>

#include "stream/frame.h"

// The times of a recording follow the monotonic clock, which stands still while the machine is suspended. The wall
// clock then jumps against them, as it also does when it is set. A file stores wall-clock times only at key frames, so
// the first frame after a jump becomes one.
namespace rdv {

// Finds the frames whose wall-clock time does not follow from that of the frames before.
class WallClockJumps {
 public:
  // Takes frames in order. The first one that has a wall-clock time is no jump.
  bool jumpsAt(const Frame& frame);

 private:
  std::optional<double> origin_;  // the wall-clock time of time 0, in seconds
};

}  // namespace rdv
