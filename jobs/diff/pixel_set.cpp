#include "jobs/diff/pixel_set.h"

#include <algorithm>

namespace rdv::diff {

void PixelSet::add(const Region& region) {
  if (count_ == 0) bounds_ = region;
  const int right = std::max(bounds_.x + bounds_.width, region.x + region.width);
  const int bottom = std::max(bounds_.y + bounds_.height, region.y + region.height);
  const int left = std::min(bounds_.x, region.x);
  const int top = std::min(bounds_.y, region.y);
  bounds_ = {left, top, right - left, bottom - top};
  for (int y = region.y; y < region.y + region.height; ++y) {
    for (int x = region.x; x < region.x + region.width; ++x) {
      count_ += contains(x, y) ? 0 : 1;
      bits_[y * width_ + x] = true;
    }
  }
}

}  // namespace rdv::diff
