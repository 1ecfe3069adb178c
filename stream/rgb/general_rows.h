#pragma once

#include "stream/rgb/row_writer.h"
#include "stream/rgb_converter.h"

// Converts every layout of docs/format/pixels.md to RGB, by reading its channels one at a time with
// core/picture/samples.h. RgbConverter uses it where stream/rgb/fast_rows.h has no loop.
namespace rdv {

// Returns whether the pixels are a mosaic, in which each takes two of its colours from its neighbours.
bool isBayer(const PixelLayout& layout);

// Returns an empty function if the layout describes no colours.
RgbRowConverter findGeneralRowConverter(const VideoDescription& video, RgbLayout layout);

}  // namespace rdv
