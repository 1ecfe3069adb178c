#pragma once

#include <memory>
#include <vector>

#include "stream/frame.h"

// Tells the reading stage which parts of each imported frame have changed, so that it converts, copies and encodes only
// those.
namespace rdv {

// Finds the bands of rows in which each frame of a source differs from the one before. It compares the frames as they
// arrive, while they are in the cache and before they are converted.
class ChangeFinder {
 public:
  // Takes the frames in order, and returns one region of full width for each run of changed bands. Returns nothing if
  // the frame cannot be compared with the one before.
  Changes next(const Frame& frame);

 private:
  bool started_ = false;
  std::shared_ptr<const ForeignPicture> last_;  // the last picture that had changes
  std::vector<uint8_t> bands_;                  // for each band, whether it has changed
};

}  // namespace rdv
