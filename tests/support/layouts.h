#pragma once

#include <string_view>
#include <vector>

#include "core/picture/layout.h"

// Pixel layouts for the tests that do not use FFmpeg. They are named after its formats (docs/format/pixels.md).
namespace rdv::test {

// Returns one layout of each shape that codecs meet: every word size, component width and subsampling, and a palette.
const std::vector<PixelLayout>& sampleLayouts();
const PixelLayout& layoutNamed(std::string_view name);

}  // namespace rdv::test
