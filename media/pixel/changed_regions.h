#pragma once

#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

// Finds where a decoded frame differs from the one before. It compares FFmpeg's planes as they are, so a source can
// skip packing what has not changed, and an encoder need not compare that again.
namespace rdv {

struct PixelMap;

// Returns the squares (core/picture/change_map.h) that differ. Both frames are in the map's pixel format, and `format`
// has the map's layout.
std::vector<Region> findChangedRegions(const PixelMap& map, const PictureFormat& format, const PictureView& planes,
                                       const PictureView& planesBefore);

}  // namespace rdv
