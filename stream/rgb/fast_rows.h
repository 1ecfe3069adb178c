#pragma once

#include "stream/rgb/row_writer.h"
#include "stream/rgb_converter.h"

// Converts the layouts that screen recordings usually have with SIMD: 8-bit RGB in one word, which is also how rgb24
// and gbrp are stored, and 8-bit YUV in 4:4:4, 4:2:2 or 4:2:0. The bytes are those of stream/rgb/general_rows.h.
namespace rdv {

// Returns an empty function for any other layout.
RgbRowConverter findFastRowConverter(const VideoDescription& video, RgbLayout layout);

}  // namespace rdv
