#pragma once

#include "stream/rgb/row_writer.h"
#include "stream/rgb_converter.h"

// Converts the layouts that screen recordings usually have: 8-bit RGB in one word, and 8-bit YUV in 4:4:4, 4:2:2 or
// 4:2:0. The loops are written for the compiler to vectorise, and give the same bytes as stream/rgb/general_rows.h.
namespace rdv {

// Returns an empty function for any other layout.
RgbRowConverter findFastRowConverter(const VideoDescription& video, RgbLayout layout);

}  // namespace rdv
