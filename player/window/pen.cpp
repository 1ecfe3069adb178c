#include "player/window/pen.h"

#include <algorithm>
#include <cmath>

namespace rdv::player {
namespace {

ImVec2 at(double x, double y) { return {static_cast<float>(std::floor(x)), static_cast<float>(std::floor(y))}; }

}  // namespace

void Pen::fill(double x, double y, double width, double height, ImU32 colour) {
  list_.AddRectFilled(at(x, y), at(x + width, y + height), colour);
}

void Pen::ring(Point centre, double radius, double thickness, ImU32 colour) {
  constexpr int kSegments = 48;
  list_.AddCircle({static_cast<float>(centre.x), static_cast<float>(centre.y)}, static_cast<float>(radius), colour,
                  kSegments, static_cast<float>(thickness));
}

const TextImage& Pen::text(const std::string& words) { return renderer_.texts().get(words, {kFontUnits * density_}); }

const TextImage& Pen::text(const std::string& words, double maxWidth, TextStyle::Overflow overflow, int fontUnits) {
  return renderer_.texts().get(words, {fontUnits * density_, std::max(static_cast<int>(maxWidth), 1), overflow});
}

void Pen::put(const TextImage& image, double x, double y, ImU32 colour) {
  list_.AddImage(OverlayRenderer::idOf(image.texture), at(x, y), at(x + image.size.width, y + image.size.height),
                 {0, 0}, {1, 1}, colour);
}

}  // namespace rdv::player
