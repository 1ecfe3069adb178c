#pragma once

#include <cstdint>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

namespace rdv::diff {

// Holds the pixels in which two pictures differ, with a bit for each pixel.
class PixelSet {
 public:
  explicit PixelSet(const PictureFormat& format)
      : width_(format.width), bits_(static_cast<size_t>(format.width) * format.height) {}

  // The region must lie within the picture.
  void add(const Region& region);

  [[nodiscard]] bool contains(int x, int y) const { return bits_[y * width_ + x]; }
  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] const Region& bounds() const { return bounds_; }

 private:
  size_t width_;
  std::vector<bool> bits_;
  int64_t count_ = 0;
  Region bounds_;
};

}  // namespace rdv::diff
