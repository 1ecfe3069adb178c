#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "stream/frame.h"

// Tells in which frames something happens, for IdleFinder.
//
// A blinking caret and a ticking clock do not count. Both are small, and change the same place again and again, but
// slowly. Typing is small too, but moves on, and a spinner or a pointer that circles is fast.
namespace rdv {

class MotionDetector {
 public:
  // Takes each frame with its pixels, in order.
  bool isActive(const Frame& frame);

 private:
  struct SmallChange {
    Region region;
    Nanoseconds time = 0;
  };

  // Updates the kept picture, and returns the bounding box of each run of rows that has changed.
  std::vector<Region> takeChanges(const PictureView& picture);
  bool isTicking(const Region& region, Nanoseconds time);

  PictureFormat format_;
  std::optional<Picture> previous_;
  std::optional<Picture> converted_;  // for a picture in another library's layout
  std::deque<SmallChange> recent_;
};

}  // namespace rdv
