#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/picture/picture.h"
#include "core/picture/region.h"
#include "media/ffmpeg/av.h"

// Moves pixels between FFmpeg's planes and stored pictures, as a PixelMap directs. Sources pack the frames that they
// decode, and exports unpack pictures for an encoder. Both directions are exact.
//
// Throughout, `planes` is arranged as FFmpeg arranges the map's pixel format, and `format` has the map's layout.
namespace rdv {

struct PixelMap;

MutablePictureView framePlanes(const AVFrame& frame);

// Returns the planes as a stored picture without copying them, if their bytes are already in that arrangement, their
// rows are aligned to words, and their strides are positive.
std::optional<PictureView> viewAsPicture(const PixelMap& map, const PictureView& planes);
// Returns a stored picture as FFmpeg's planes without copying it, on the same conditions.
std::optional<PictureView> viewAsPlanes(const PixelMap& map, const PictureView& picture);

// Returns whether packing would lose nothing, which is so if all the bits that the map omits are 0.
bool fitsLayout(const PixelMap& map, const PictureFormat& format, const PictureView& planes);

// Copies FFmpeg's planes into a stored picture. If there are `regions`, which must not overlap, only those are copied.
void pack(const PixelMap& map, const PictureFormat& format, const PictureView& planes, const MutablePictureView& to,
          std::span<const Region> regions = {});
// Copies a stored picture into FFmpeg's planes. The bits that the map omits become 0.
void unpack(const PixelMap& map, const PictureFormat& format, const PictureView& from,
            const MutablePictureView& planes);

}  // namespace rdv
