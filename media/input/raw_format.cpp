#include "media/input/raw_format.h"

extern "C" {
#include <libavutil/parseutils.h>
}

#include <fmt/core.h>

#include <charconv>

#include "core/error.h"
#include "media/ffmpeg/av.h"
#include "media/pixel/converter.h"

namespace rdv {
namespace {

int parseSide(std::string_view text) {
  int side = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), side);
  if (error != std::errc() || end != text.data() + text.size() || side < 1 || side > kMaxSide) {
    throw Error(ErrorKind::kUsage, fmt::format("'{}' is not a width or height from 1 to {}", text, kMaxSide));
  }
  return side;
}

}  // namespace

Rational parseFrameRate(std::string_view text) {
  AVRational rate{};
  if (av_parse_video_rate(&rate, std::string(text).c_str()) < 0) {
    throw Error(ErrorKind::kUsage, fmt::format("'{}' is not a frame rate, such as 30, 29.97 or 30000/1001", text));
  }
  return av::fromAv(rate);
}

RawFormat parseRawFormat(std::string_view text) {
  const size_t cross = text.find_first_of("xX");
  const size_t colon = text.find(':', cross);
  const size_t at = text.find('@', colon);
  if (at == std::string_view::npos) {
    throw Error(ErrorKind::kUsage, fmt::format("'{}' is not WxH:PIX_FMT@FPS, such as 1920x1080:bgr0@30", text));
  }
  RawFormat raw{parseSide(text.substr(0, cross)), parseSide(text.substr(cross + 1, colon - cross - 1)),
                std::string(text.substr(colon + 1, at - colon - 1)), parseFrameRate(text.substr(at + 1))};
  parsePixelFormat(raw.pixelFormat);  // throws for an unknown name
  return raw;
}

}  // namespace rdv
