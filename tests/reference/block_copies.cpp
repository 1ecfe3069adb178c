// Implements readCopySegment() of segments.h (docs/format/screen-segments.md, "A block copy segment").
#include "tests/reference/segments.h"

namespace rdv::reference {
namespace {

BlockCopy readBlockCopy(Symbols& in, int planeWidth, CopyCursor& cursor) {
  using enum Family;
  in.beforeBlockCopy(cursor);
  Area area;
  int heightContext = 6;
  const int step = in.number(kCopy, 0, 16);
  if (step == 0) {
    cursor.line += in.difference(kCopy, 1, 4);
    area.x = cursor.line;
    cursor.bottom += in.difference(kCopy, 2, 4);
  } else {
    area.x = cursor.right + unfold(step - 1);
    const int drop = in.difference(kCopy, 3, 16);
    cursor.bottom += drop;
    heightContext = drop == 0 ? 7 : drop > 0 ? 8 : 9;
  }
  area.height = 1 + in.number(kCopy, heightContext, 16);
  area.width = 1 + in.number(kCopy, 4 + (area.height >= 8), 16);
  area.y = cursor.bottom - area.height;
  cursor.right = area.x + area.width;

  const int t = in.token(kSource, cursor.wasRecent + 2 * (step == 0));
  cursor.wasRecent = t >= 10;
  MotionVector vector{.reference = t};
  if (t >= 10) {
    vector = cursor.recent[t - 10];
  } else {
    vector.dy = in.number(kCopy, 10 + (t != 0), 4) - area.y;
    vector.dx = in.raw(len(planeWidth - 1)) - area.x;
  }
  moveToFront(cursor.recent, vector);
  return {area, vector};
}

}  // namespace

void readCopySegment(Symbols& in, const State& state, Frame& frame) {
  const Shape& shape = state.shape;
  CopyCursor cursor;
  for (int i = 0; i < kCopiesPerSegment && std::ssize(frame.copies) < frame.header.copies; ++i) {
    const BlockCopy copy = readBlockCopy(in, shape.width, cursor);
    const Area& area = copy.area;
    const MotionVector& vector = copy.vector;
    in.require(shape.holds(area), Rule::kCopyPosition);
    in.require(shape.holds(area.moved(vector)), Rule::kCopySource);
    in.require(state.available(vector.reference), Rule::kCopyReference);
    in.require(vector.reference != 0 || vector.dy < 0 || (vector.dy == 0 && vector.dx < 0), Rule::kCopyOrder);
    frame.copyArea += int64_t{area.width} * area.height;
    in.require(frame.copyArea <= int64_t{4} * shape.width * shape.height, Rule::kCopyArea);

    const int number = static_cast<int>(frame.copies.size());
    if (shape.holds(area)) area.forEach([&](int x, int y) { frame.owners(x, y) = number; });
    frame.copies.push_back(copy);
  }
}

}  // namespace rdv::reference
