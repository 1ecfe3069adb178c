// Describes an input of raw frames, which has no header to do so. The commands and librdv parse such descriptions, and
// frame rates, with it.

#pragma once

#include <string>
#include <string_view>

#include "core/time.h"

namespace rdv {

struct RawFormat {
  int width = 0;
  int height = 0;
  std::string pixelFormat;
  Rational frameRate;
};

// Parses "WxH:PIX_FMT@FPS". Throws ErrorKind::kUsage for anything else.
RawFormat parseRawFormat(std::string_view text);
// Parses a rate such as "30", "29.97" or "30000/1001". Throws ErrorKind::kUsage for anything else.
Rational parseFrameRate(std::string_view text);

}  // namespace rdv
