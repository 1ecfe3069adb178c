#pragma once

#include <memory>

#include "stream/frame.h"

// Tells the reading stage which parts of each imported frame have changed, so that it converts, copies and encodes only
// those.
namespace rdv {

// Finds the regions in which each frame of a source differs from the one before. It compares the frames as they
// arrive, while they are in the cache and before they are converted.
class ChangeFinder {
 public:
  // Takes the frames in order. Returns nothing if the frame cannot be compared with the one before.
  Changes next(const Frame& frame);

 private:
  bool started_ = false;
  std::shared_ptr<const ForeignPicture> last_;  // the last picture that had changes
};

}  // namespace rdv
