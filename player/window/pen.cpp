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

void Pen::outline(const Rect& rect, int thickness, ImU32 colour) {
  for (const int y : {rect.y - thickness, rect.y + rect.height})
    fill(rect.x - thickness, y, rect.width + 2 * thickness, thickness, colour);
  for (const int x : {rect.x - thickness, rect.x + rect.width}) fill(x, rect.y, thickness, rect.height, colour);
}

void Pen::line(Point from, Point to, double thickness, ImU32 colour) {
  list_.AddLine(at(from.x, from.y), at(to.x, to.y), colour, static_cast<float>(thickness));
}

void Pen::triangle(Point a, Point b, Point c, ImU32 colour) {
  list_.AddTriangleFilled(at(a.x, a.y), at(b.x, b.y), at(c.x, c.y), colour);
}

void Pen::image(const gl::Object& texture, const Rect& rect, ImU32 colour) {
  list_.AddImage(OverlayRenderer::idOf(texture), at(rect.x, rect.y), at(rect.x + rect.width, rect.y + rect.height),
                 {0, 0}, {1, 1}, colour);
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
