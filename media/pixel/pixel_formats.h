#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/plane_shape.h"

// Answers questions about FFmpeg's pixel formats for code that does not include FFmpeg's headers. All functions throw
// ErrorKind::kFailed for a name that this FFmpeg does not know.
namespace rdv {

// Returns the layout in which pictures of this pixel format are stored.
PixelLayout layoutOfPixelFormat(const std::string& name);

// A raw frame is a picture in the pixel format that its layout names, with FFmpeg's planes one after the other and no
// gaps between rows, as in a raw video file.
std::vector<PlaneShape> rawPlaneShapes(const PictureFormat& format);
uint64_t rawFrameBytes(const PictureFormat& format);
// Returns the planes of a raw frame that starts at `block`.
MutablePictureView rawPlanes(const PictureFormat& format, uint8_t* block);

}  // namespace rdv
