#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/picture.h"

// Pictures in terms of FFmpeg's pixel formats. Unknown names throw ErrorKind::kFailed.
namespace rdv {

// The layout in which a source delivers this pixel format.
PixelLayout layoutOfPixelFormat(const std::string& name);

struct PlaneShape {
  size_t rowBytes = 0;
  size_t rows = 0;
};

// One frame in the pixel format that the layout names, without gaps, as in a raw file: its planes, its size, and where
// the planes lie if it starts at `block`.
std::vector<PlaneShape> rawShapes(const PictureFormat& format);
uint64_t rawFrameBytes(const PictureFormat& format);
MutablePictureView rawPlanes(const PictureFormat& format, uint8_t* block);

// Whether `copy`, read back from an export, holds the pixels of `original`, as they are or in an exact repacking.
// Bits that show nothing count only where the pixel format is the same and `padding` is set.
bool sameExportedPixels(const PictureFormat& originalFormat, const PictureView& original,
                        const PictureFormat& copyFormat, const PictureView& copy, bool padding = false);

}  // namespace rdv
