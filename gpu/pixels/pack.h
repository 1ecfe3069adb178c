#pragma once

#include "core/picture/picture.h"
#include "core/picture/pixel_array.h"

namespace rdv::gpu {

// Packs an array in device memory into a picture on the same device. It starts after all work of the legacy default
// stream, and returns when all of the picture is written.
void packPixels(const PixelArray& pixels, const PictureFormat& format, const MutablePictureView& picture);

}  // namespace rdv::gpu
