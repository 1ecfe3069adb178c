#pragma once

#include <string_view>
#include <vector>

#include "core/layout.h"

namespace rdv::test {

// One layout of each shape that codecs meet: every word size, component width and subsampling, and a palette.
const std::vector<PixelLayout>& sampleLayouts();
const PixelLayout& layoutNamed(std::string_view name);

}  // namespace rdv::test
