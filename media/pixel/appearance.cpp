#include "media/pixel/appearance.h"

extern "C" {
#include <libavutil/pixfmt.h>
}

#include <numeric>

namespace rdv {

Appearance Appearance::of(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  const bool yuv = layout.has(Role::kCb);
  Appearance result{video.colour, {1, 1}, video.fieldOrder, video.displayMatrix};
  Colour& colour = result.colour;
  if (!yuv) colour.matrix = AVCOL_SPC_RGB;
  // Both BT.470BG and SMPTE 170M name the matrix of BT.601, which is also what players assume.
  if (colour.matrix == AVCOL_SPC_UNSPECIFIED || colour.matrix == AVCOL_SPC_BT470BG) colour.matrix = AVCOL_SPC_SMPTE170M;
  if (colour.range == ColourRange::kUnknown) colour.range = yuv ? ColourRange::kLimited : ColourRange::kFull;
  const bool subsamplesRows =
      std::ranges::any_of(layout.planes, [](const PlaneLayout& plane) { return plane.shiftY > 0; });
  if (!subsamplesRows || colour.chromaSiting == AVCHROMA_LOC_UNSPECIFIED) colour.chromaSiting = AVCHROMA_LOC_LEFT;
  if (const auto [num, den] = video.pixelAspect; num > 0 && den > 0) {
    result.pixelAspect = {num / std::gcd(num, den), den / std::gcd(num, den)};
  }
  if (result.fieldOrder == FieldOrder::kUnknown) result.fieldOrder = FieldOrder::kProgressive;
  // The last column has 30 fraction bits, and the others 16.
  constexpr std::array<int32_t, 9> kIdentity{1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30};
  if (result.displayMatrix == kIdentity) result.displayMatrix.reset();
  return result;
}

}  // namespace rdv
