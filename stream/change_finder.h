#pragma once

#include <memory>
#include <vector>

#include "stream/frame.h"

namespace rdv {

// Finds the bands of rows in which each frame of a source differs from the one before. It compares the frames as they
// arrive, while they are in the cache and before they are converted.
class ChangeFinder {
 public:
  Changes next(const Frame& frame);

 private:
  bool started_ = false;
  std::shared_ptr<const ForeignPicture> last_;
  std::vector<uint8_t> bands_;
};

}  // namespace rdv
