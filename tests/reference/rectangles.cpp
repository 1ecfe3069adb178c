// screen-segments.md, "A rectangle segment".
#include "tests/reference/segments.h"

namespace rdv::reference {
namespace {

Rectangle readRectangle(Symbols& in, int planeWidth, RectangleSite& site) {
  using enum Family;
  in.beforeRectangle(site);
  Area area;
  int heightContext = 6;
  const int step = in.number(kRect, 0, 16);
  if (step == 0) {
    site.line += in.difference(kRect, 1, 4);
    area.x = site.line;
    site.bottom += in.difference(kRect, 2, 4);
  } else {
    area.x = site.right + unfold(step - 1);
    const int drop = in.difference(kRect, 3, 16);
    site.bottom += drop;
    heightContext = drop == 0 ? 7 : drop > 0 ? 8 : 9;
  }
  area.height = 1 + in.number(kRect, heightContext, 16);
  area.width = 1 + in.number(kRect, 4 + (area.height >= 8), 16);
  area.y = site.bottom - area.height;
  site.right = area.x + area.width;

  const int t = in.token(kSource, site.wasRecent + 2 * (step == 0));
  site.wasRecent = t >= 10;
  Vector vector{.reference = t};
  if (t >= 10) {
    vector = site.recent[t - 10];
  } else {
    vector.dy = in.number(kRect, 10 + (t != 0), 4) - area.y;
    vector.dx = in.raw(len(planeWidth - 1)) - area.x;
  }
  use(site.recent, vector);
  return {area, vector};
}

}  // namespace

void readRectangleSegment(Symbols& in, const State& state, Frame& frame) {
  const Shape& shape = state.shape;
  RectangleSite site;
  for (int i = 0; i < kRectanglesPerSegment && std::ssize(frame.rectangles) < frame.header.rectangles; ++i) {
    const Rectangle rectangle = readRectangle(in, shape.width, site);
    const Area& area = rectangle.area;
    const Vector& vector = rectangle.vector;
    in.require(shape.holds(area), Rule::kRectanglePlace);
    in.require(shape.holds(area.moved(vector)), Rule::kRectangleSource);
    in.require(state.available(vector.reference), Rule::kRectangleReference);
    in.require(vector.reference != 0 || vector.dy < 0 || (vector.dy == 0 && vector.dx < 0), Rule::kRectangleOrder);
    frame.rectangleArea += int64_t{area.width} * area.height;
    in.require(frame.rectangleArea <= int64_t{4} * shape.width * shape.height, Rule::kRectangleArea);

    const int number = static_cast<int>(frame.rectangles.size());
    if (shape.holds(area)) area.forEach([&](int x, int y) { frame.owners(x, y) = number; });
    frame.rectangles.push_back(rectangle);
  }
}

}  // namespace rdv::reference
