#include "stream/rgb_converter.h"

#include <algorithm>

#include "core/error.h"
#include "core/runtime/parallel.h"
#include "stream/rgb/fast_rows.h"
#include "stream/rgb/general_rows.h"

namespace rdv {
namespace {

constexpr int kRowsPerBand = 32;

}  // namespace

std::optional<RgbLayout> findRgbLayout(std::string_view name) {
  const bool blueFirst = name.starts_with("bgr");
  if (!blueFirst && !name.starts_with("rgb")) return std::nullopt;
  const std::string_view suffix = name.substr(3);
  if (suffix != "24" && suffix != "a" && suffix != "0") return std::nullopt;
  return RgbLayout{.pixelBytes = suffix == "24" ? 3 : 4, .blueFirst = blueFirst, .hasAlpha = suffix == "a"};
}

bool onlyReordersSamples(const PixelLayout& stored, RgbLayout layout) {
  return isRgbWord(stored) && (stored.has(Role::kAlpha) ? layout.hasAlpha : layout.pixelBytes == 3);
}

RgbConverter::RgbConverter(const VideoDescription& video, RgbLayout layout) : format_(video.format), layout_(layout) {
  validate(video.format);
  convertRows_ = findFastRowConverter(video, layout);
  if (!convertRows_) convertRows_ = findGeneralRowConverter(video, layout);
  if (!convertRows_) throw Error(ErrorKind::kFailed, "cannot convert " + video.format.layout.name + " pixels to RGB");
}

void RgbConverter::convert(const PictureView& picture, uint8_t* rows, ptrdiff_t stride) const {
  forEachBand([&](const Region& band) { convertRegion(picture, band, rows, stride); });
}

void RgbConverter::forEachBand(const std::function<void(const Region& band)>& body) const {
  // The largest result has 2^30 bytes, so this fits a size_t of 32 bits.
  const size_t bytes = static_cast<size_t>(format_.width) * format_.height * layout_.pixelBytes;
  parallelForIfLarge(bytes, (format_.height + kRowsPerBand - 1) / kRowsPerBand, [&](size_t band) {
    const int top = static_cast<int>(band) * kRowsPerBand;
    body({0, top, format_.width, std::min(kRowsPerBand, format_.height - top)});
  });
}

void RgbConverter::convertRegion(const PictureView& picture, const Region& region, uint8_t* rows,
                                 ptrdiff_t stride) const {
  PictureView moved = picture;
  for (int plane = 0; plane < format_.planes(); ++plane) {
    const PlaneLayout& words = format_.layout.planes[plane];
    if (!words.palette) moved.data[plane] += static_cast<ptrdiff_t>(region.x >> words.shiftX) * words.wordBytes;
  }
  convertRows_(moved, RgbRowWriter(rows, stride, layout_.pixelBytes, region));
}

bool RgbConverter::convertsRegions() const { return !isBayer(format_.layout); }

}  // namespace rdv
