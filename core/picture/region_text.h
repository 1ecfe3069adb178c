#pragma once

#include <fmt/core.h>

#include <string>

#include "core/picture/region.h"

namespace rdv {

// Formats a region as users type it: "WxH+X+Y".
inline std::string regionText(const Region& region) {
  return fmt::format("{}x{}{:+}{:+}", region.width, region.height, region.x, region.y);
}

}  // namespace rdv
