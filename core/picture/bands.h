#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/picture/picture.h"

// A band is a strip of whole rows of a picture. A source compares each frame with the one before, band by band, so that
// stream/ needs to convert and copy only the bands that have changed.
namespace rdv {

inline constexpr int kBandRows = 64;  // at full resolution; a subsampled plane has fewer

// Returns the number of bands, of which the last may be shorter.
inline size_t bandCount(const PictureFormat& format) { return (format.height + kBandRows - 1) / kBandRows; }

// Returns a band's first row in one plane, and the row after its last. A palette belongs to the first band.
inline std::pair<int, int> rowsOfBand(const PictureFormat& format, int plane, size_t band) {
  const int rows = kBandRows >> format.layout.planes[plane].shiftY;
  const int first = static_cast<int>(band) * rows;
  return {first, std::min(first + rows, format.planeHeight(plane))};
}

}  // namespace rdv
