#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "core/orientation.h"
#include "core/picture/region.h"

// Works out the geometry of an export for sharing. Such a file has one size, its canvas, on which each picture lies
// cropped, upright and centred, between black bars. docs/media.md states the rules for users.
namespace rdv {

// The pixels to cut from the top, the bottom, the left and the right.
using CropEdges = std::array<uint32_t, 4>;

// The longest side that a user may scale to. No level of H.264 holds a larger picture of a usual shape.
inline constexpr int kMaxScaledSide = 8192;

struct Canvas {
  std::string pixelFormat;
  Size size;  // holds whole chroma samples
  Rational pixelAspect;
  bool enlarges = false;  // whether smaller pictures are scaled up; larger ones are always scaled down
};

// Throws ErrorKind::kUsage unless pictures of this pixel format can have that size. A side of 0 is not checked.
void requireScalable(Size scale, const std::string& pixelFormat);

// Returns the smallest canvas that holds each of these pictures, or else one of the size `scale`. A side of 0 in
// `scale` follows from the shape of the smallest canvas, and ErrorKind::kUsage is thrown if it gets too long.
Canvas chooseCanvas(std::span<const VideoDescription> videos, const CropEdges& crop, const std::string& pixelFormat,
                    std::optional<Size> scale);

// Returns what the crop leaves of a picture. A crop that would leave no pixels is ignored, as players do.
Region croppedRegion(const PictureFormat& format, const CropEdges& crop);
// Returns where the picture lies on the canvas. Its corner is that of a chroma sample.
Region placeOnCanvas(const VideoDescription& video, const CropEdges& crop, const Canvas& canvas);
// Returns the size, rounded up to whole chroma samples of the pixel format.
Size withWholeChroma(Size size, const std::string& pixelFormat);

}  // namespace rdv
