#pragma once

#include <string>

#include "media/pixel/converter.h"

namespace rdv {

// The filters that make a conversion, as far as any palette, and the colours of their result.
struct ConversionPlan {
  std::string filters;  // none if FFmpeg has no such conversion
  Colour colour;
  bool keepsLevels = true;  // so that an exact repacking, where there is one, would do as well
};

ConversionPlan planConversion(const VideoDescription& from, const Conversion& conversion);

}  // namespace rdv
