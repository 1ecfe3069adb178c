#pragma once

#include <algorithm>

#include "core/region.h"

namespace rdv::capture {

constexpr bool isEmpty(const Region& region) { return region.width <= 0 || region.height <= 0; }

constexpr Region intersection(const Region& a, const Region& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::min(a.x + a.width, b.x + b.width) - x, std::min(a.y + a.height, b.y + b.height) - y};
}

constexpr Region moved(const Region& region, int x, int y) {
  return {region.x + x, region.y + y, region.width, region.height};
}

}  // namespace rdv::capture
