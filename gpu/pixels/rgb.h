#pragma once

#include <cstddef>
#include <cstdint>

#include "core/picture/picture.h"
#include "core/picture/rgb_rule.h"

// Converts a decoded picture to 8-bit RGB without leaving the device. The bytes are those of stream/rgb_converter.h.
namespace rdv::gpu {

// The picture must have the standard arrangement and be aligned to 16 bytes, as those of the GPU decoders are. Row y of
// the result goes to `rows + y * stride`, which needs no alignment. This returns when all of it is written.
void convertToRgb(const RgbRule& rule, const PictureFormat& format, const PictureView& picture, uint8_t* rows,
                  ptrdiff_t stride);

}  // namespace rdv::gpu
