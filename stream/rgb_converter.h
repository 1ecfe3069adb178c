#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "core/picture/region.h"
#include "core/picture/rgb_rule.h"
#include "core/stream.h"

// Turns a decoded picture of any stored pixel format into 8-bit RGB, for programs that have no FFmpeg to do it.
//
// - 8-bit RGB and palettes come out exactly. Other depths are rounded to nearest, and floats are clamped to 0 to 1.
// - YUV and grey follow the description's matrix and range (core/picture/yuv_matrix.h). The arithmetic is in integers,
//   so every machine gives the same bytes. Chroma is repeated, not interpolated.
// - A Bayer pixel takes the colours of its square of 2x2 samples.
// - XYZ becomes sRGB. All other formats keep the primaries and the transfer function that the description states.
// - Alpha is never multiplied into the colours, so dropping it leaves them as they are stored.
namespace rdv {

// Knows FFmpeg's names rgb24, bgr24, rgba, bgra, rgb0 and bgr0.
std::optional<RgbLayout> findRgbLayout(std::string_view name);

// Returns whether the conversion only moves the stored samples to other bytes, and leaves none out and adds none.
bool onlyReordersSamples(const PixelLayout& stored, RgbLayout layout);

class RgbRowWriter;

class RgbConverter {
 public:
  // Throws ErrorKind::kFailed if the stored layout describes no colours, which only a forged file can cause, or if
  // its matrix is ICtCp or another that needs more than fixed weights.
  RgbConverter(const VideoDescription& video, RgbLayout layout);

  // Writes row y of a picture of the description's format to `rows + y * stride`. The stride is in bytes and may be
  // negative. The rows need no alignment, and nothing between them is touched. Large pictures are spread over the
  // current runtime's threads, and several threads may call this at once.
  void convert(const PictureView& picture, uint8_t* rows, ptrdiff_t stride) const;

  // The next three are the steps of `convert`, for a caller that needs only parts of the picture.
  //
  // Calls `body` for bands of rows that cover the picture, in parallel if it is large.
  void forEachBand(const std::function<void(const Region& band)>& body) const;
  // Converts one region on this thread. `rows` points to the top left pixel of the whole result. The region's left side
  // must be a multiple of 8, so that it splits no word.
  void convertRegion(const PictureView& picture, const Region& region, uint8_t* rows, ptrdiff_t stride) const;
  // Returns false if pixels depend on their neighbours. A region must then be as wide as the picture.
  [[nodiscard]] bool convertsRegions() const;

 private:
  PictureFormat format_;
  RgbLayout layout_;
  std::function<void(const PictureView&, const RgbRowWriter&)> convertRows_;
};

}  // namespace rdv
