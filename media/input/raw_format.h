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

// "WxH:PIX_FMT@FPS", and a rate such as "30", "29.97" or "30000/1001". Both throw ErrorKind::kUsage.
RawFormat parseRawFormat(std::string_view text);
Rational parseFrameRate(std::string_view text);

}  // namespace rdv
