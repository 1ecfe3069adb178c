#include "media/pixel/appearance.h"

extern "C" {
#include <libavutil/pixfmt.h>
}

#include <algorithm>
#include <functional>
#include <numeric>

namespace rdv {
namespace {

// Siting matters only in a direction in which chroma is subsampled. Players assume the left one if none is stated.
uint8_t effectiveSiting(const PixelLayout& layout, uint8_t stated) {
  const auto isSubsampled = [&](uint8_t PlaneLayout::*shift) {
    return layout.has(Role::kCb) && std::ranges::any_of(layout.planes, std::identity(), shift);
  };
  if (isSubsampled(&PlaneLayout::shiftY) && stated != AVCHROMA_LOC_UNSPECIFIED) return stated;
  const bool centred = stated == AVCHROMA_LOC_CENTER || stated == AVCHROMA_LOC_TOP || stated == AVCHROMA_LOC_BOTTOM;
  return centred && isSubsampled(&PlaneLayout::shiftX) ? AVCHROMA_LOC_CENTER : AVCHROMA_LOC_LEFT;
}

}  // namespace

Appearance Appearance::of(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  const bool yuv = layout.has(Role::kCb);
  Appearance result{video.colour, {1, 1}, video.fieldOrder, video.displayMatrix};
  Colour& colour = result.colour;
  if (!yuv) colour.matrix = AVCOL_SPC_RGB;
  // Both BT.470BG and SMPTE 170M name the matrix of BT.601, which is also what players assume.
  if (colour.matrix == AVCOL_SPC_UNSPECIFIED || colour.matrix == AVCOL_SPC_BT470BG) colour.matrix = AVCOL_SPC_SMPTE170M;
  if (colour.range == ColourRange::kUnknown) colour.range = yuv ? ColourRange::kLimited : ColourRange::kFull;
  colour.chromaSiting = effectiveSiting(layout, colour.chromaSiting);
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
