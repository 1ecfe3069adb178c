#include "core/picture/rgb_rule.h"

namespace rdv {

using enum Role;

bool isRgbWord(const PixelLayout& layout) {
  const PlaneLayout& plane = layout.planes.front();
  const bool blueFirst = plane.components[0].role == kBlue;
  const bool hasAlpha = plane.components[3].role == kAlpha;
  const PlaneLayout expected = PlaneLayout::of(
      {{blueFirst ? kBlue : kRed, 8}, {kGreen, 8}, {blueFirst ? kRed : kBlue, 8}, {hasAlpha ? kAlpha : kPadding, 8}});
  return layout.planes.size() == 1 && plane == expected;
}

std::optional<RgbRule> RgbRule::find(const VideoDescription& video, RgbLayout layout) {
  const PixelLayout& stored = video.format.layout;
  RgbRule rule{.pixelBytes = layout.pixelBytes};
  if (isRgbWord(stored)) {
    rule.reverse = (stored.planes[0].components[0].role == kBlue) != layout.blueFirst;
    rule.opaque = !stored.has(kAlpha) || !layout.hasAlpha;
    return rule;
  }
  if (!stored.has(kLuma) || usesIdentityMatrix(video)) return std::nullopt;
  rule.matrix = YuvMatrix::of(video, 8, layout.blueFirst);
  rule.chromaShiftY = stored.planes.back().shiftY;
  if (stored.planes == std::vector{PlaneLayout::of({{kCb, 8}, {kLuma, 8}, {kCr, 8}, {kPadding, 8}})}) {
    rule.source = Source::kYuvWord;
  } else if (stored.planes ==
             std::vector{PlaneLayout::of({{kLuma, 8}}), PlaneLayout::of({{kCb, 8}, {kCr, 8}}, 1, rule.chromaShiftY)}) {
    rule.source = Source::kYuvPlanes;
  } else {
    return std::nullopt;
  }
  return rule;
}

}  // namespace rdv
