#pragma once

#include <optional>

#include "stream/frame.h"

// The timestamps of a recording stand still while it is paused or the machine is suspended. The wall clock then jumps
// relative to them, as it also does when it is set. A file stores wall-clock times only at key frames, so StreamEncoder
// makes the first frame after a jump a key frame, and StreamWriter stores the new time there.
namespace rdv {

// Finds the frames whose wall-clock time does not follow from that of the frames before.
class WallClockJumps {
 public:
  // Takes the frames in order, and returns whether the wall clock has jumped at this one. The first frame that has a
  // wall-clock time does not count as a jump.
  bool jumpsAt(const Frame& frame);

 private:
  std::optional<double> origin_;  // the wall-clock time of time 0, in seconds
};

}  // namespace rdv
