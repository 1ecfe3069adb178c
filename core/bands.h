#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/picture.h"

// A band is a few whole rows of a picture: the unit in which a source's frames are compared and packed.
namespace rdv {

inline constexpr int kBandRows = 64;

inline size_t bandsOf(const PictureFormat& format) { return (format.height + kBandRows - 1) / kBandRows; }

// The first row of the plane and the end. A palette belongs to the first band.
inline std::pair<int, int> rowsOfBand(const PictureFormat& format, int plane, size_t band) {
  const int rows = kBandRows >> format.layout.planes[plane].shiftY;
  const int first = static_cast<int>(band) * rows;
  return {first, std::min(first + rows, format.planeHeight(plane))};
}

}  // namespace rdv
