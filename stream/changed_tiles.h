#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

namespace rdv {

// Returns the regions in which two decoded pictures differ, given their Decoder::tileDigests. The regions do not
// overlap. They cover the whole picture if the palette has changed, or if either list is empty.
std::vector<Region> changedRegions(const PictureFormat& format, std::span<const uint64_t> before,
                                   std::span<const uint64_t> after);

}  // namespace rdv
