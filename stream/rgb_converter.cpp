#include "stream/rgb_converter.h"

#include <algorithm>

#include "core/error.h"
#include "core/runtime/parallel.h"
#include "stream/rgb/fast_rows.h"
#include "stream/rgb/general_rows.h"

namespace rdv {
namespace {

constexpr int kRowsPerTask = 32;

}  // namespace

std::optional<RgbLayout> findRgbLayout(std::string_view name) {
  const bool blueFirst = name.starts_with("bgr");
  if (!blueFirst && !name.starts_with("rgb")) return std::nullopt;
  const std::string_view suffix = name.substr(3);
  if (suffix != "24" && suffix != "a" && suffix != "0") return std::nullopt;
  return RgbLayout{.pixelBytes = suffix == "24" ? 3 : 4, .blueFirst = blueFirst, .hasAlpha = suffix == "a"};
}

RgbConverter::RgbConverter(const VideoDescription& video, RgbLayout layout)
    : width_(video.format.width), height_(video.format.height), layout_(layout) {
  validate(video.format);
  convertRows_ = findFastRowConverter(video, layout);
  if (!convertRows_) convertRows_ = findGeneralRowConverter(video, layout);
  if (!convertRows_) throw Error(ErrorKind::kFailed, "cannot convert " + video.format.layout.name + " pixels to RGB");
}

void RgbConverter::convert(const PictureView& picture, uint8_t* rows, ptrdiff_t stride) const {
  // The largest result has 2^30 bytes, so this fits a size_t of 32 bits.
  const size_t bytes = static_cast<size_t>(width_) * height_ * layout_.pixelBytes;
  parallelForIfLarge(bytes, (height_ + kRowsPerTask - 1) / kRowsPerTask, [&](size_t task) {
    const int first = static_cast<int>(task) * kRowsPerTask;
    const int end = std::min(first + kRowsPerTask, height_);
    convertRows_(picture, RgbRowWriter(rows, stride, width_, layout_.pixelBytes, first, end));
  });
}

}  // namespace rdv
