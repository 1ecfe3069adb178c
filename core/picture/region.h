// A rectangle of pixels and the operations on it. Screen capture reports what has changed as a list of regions, and
// encoders use that list to skip the rest of the picture.
#pragma once

#include <algorithm>

namespace rdv {

// A rectangle whose top left corner is (x, y). Unless its user says otherwise, the unit is a pixel of the full picture,
// also where a plane is subsampled.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Region&) const = default;
};

// Returns how many squares with sides of `by` it takes to cover `length`.
constexpr int divideUp(int length, int by) { return (length + by - 1) / by; }

constexpr bool isEmpty(const Region& region) { return region.width <= 0 || region.height <= 0; }

// If the two do not overlap, the result is empty and may have a negative width or height.
constexpr Region intersection(const Region& a, const Region& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::min(a.x + a.width, b.x + b.width) - x, std::min(a.y + a.height, b.y + b.height) - y};
}

constexpr Region translated(const Region& region, int dx, int dy) {
  return {region.x + dx, region.y + dy, region.width, region.height};
}

}  // namespace rdv
