#pragma once

#include <cstdint>
#include <span>

#include "core/picture/picture.h"

// Finds the bands (core/picture/bands.h) in which a decoded frame differs from the one before. It compares FFmpeg's
// planes as they are, so a source can skip packing the bands that have not changed.
namespace rdv {

struct PixelMap;

// Both frames are in the map's pixel format, and `format` has the map's layout. `changed` has one flag for each band,
// which is set to 1 or 0.
void findChangedBands(const PixelMap& map, const PictureFormat& format, const PictureView& planes,
                      const PictureView& planesBefore, std::span<uint8_t> changed);

}  // namespace rdv
