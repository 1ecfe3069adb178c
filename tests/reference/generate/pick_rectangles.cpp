#include "tests/reference/generate/picks.h"

namespace rdv::reference {
namespace {

using Rectangles = std::vector<Rectangle>;

bool valid(const State& state, const Rectangle& rectangle) {
  const auto& [area, vector] = rectangle;
  return state.shape.holds(area) && state.shape.holds(area.moved(vector)) && state.available(vector.reference) &&
         (vector.reference != 0 || vector.dy < 0 || (vector.dy == 0 && vector.dx < 0));
}

// It may well be invalid.
Rectangle anyRectangle(Dice& dice, const State& state, int longestSide, const Rectangles& earlier) {
  const Shape& shape = state.shape;
  Area area;
  area.width = 1 + dice.upTo(std::min(longestSide, shape.width) - 1);
  area.height = 1 + dice.upTo(std::min(longestSide, shape.height) - 1);
  area.x = dice.below(shape.width - area.width + 1);
  area.y = dice.below(shape.height - area.height + 1);
  if (!earlier.empty() && dice.oneIn(2)) {
    const Area& last = earlier.back().area;
    area.x = last.x + last.width + dice.signedUpTo(4);
    area.y = last.y + last.height - area.height + dice.signedUpTo(2);
  }
  if (!earlier.empty() && dice.oneIn(3)) {
    return {area, earlier[earlier.size() - 1 - dice.below(std::min<int64_t>(std::ssize(earlier), 10))].vector};
  }
  const int reference = dice.oneIn(3) ? 0 : dice.below(2 + std::ssize(state.slots));
  return {area, {reference, dice.signedUpTo(shape.width - 1), dice.signedUpTo(shape.height - 1)}};
}

// Fewer than `count` if no more are found.
Rectangles randomRectangles(Dice& dice, const State& state, int count, int longestSide) {
  Rectangles rectangles;
  int64_t room = int64_t{4} * state.shape.width * state.shape.height;
  for (int tries = 30 * count; tries > 0 && std::ssize(rectangles) < count; --tries) {
    const Rectangle rectangle = anyRectangle(dice, state, longestSide, rectangles);
    const int words = rectangle.area.width * rectangle.area.height;
    if (!valid(state, rectangle) || words > room) continue;
    room -= words;
    rectangles.push_back(rectangle);
  }
  return rectangles;
}

Rectangles extremeRectangles(Dice& dice, const State& state, Extreme extreme) {
  const int width = state.shape.width;
  const int height = state.shape.height;
  const Rectangle rows{{1, 0, width - 1, height}, {0, -1, 0}};
  switch (extreme) {
    case Extreme::kRowChains:
      return {rows};
    case Extreme::kColumnChains:
      return {{{0, 1, width, height - 1}, {0, 0, -1}}};
    case Extreme::kOneChain:
      return {rows, {{0, 1, 1, height - 1}, {0, width - 1, -1}}};
    case Extreme::kMaxRectangles:
      return randomRectangles(dice, state, kRectanglesPerTile * state.shape.tiles(), 1);
    case Extreme::kMaxArea: {
      const Rectangle still{state.shape.whole(), {}};
      return {still, still, still, {{0, 0, 1, height}, {1, 1, 0}}, {rows.area, {1, -1, 0}}};
    }
    default:
      return {};
  }
}

// Each flaw misses its rule by one. Empty if the dice want none.
Rectangles flawedRectangles(Dice& dice, const State& state) {
  const Shape& shape = state.shape;
  const Area inner{1, 1, 1, 1};
  const int side = dice.below(4);
  const Vector outwards = std::array<Vector, 4>{{{1, -1, 0}, {1, 0, -1}, {1, 1, 0}, {1, 0, 1}}}[side];
  const Area edge{side == 2 ? shape.width - 2 : 0, side == 3 ? shape.height - 2 : 0, 2, 2};
  // Only the recent list can give a source outside the plane, so a valid rectangle brings the vector in.
  if (dice.strike(Rule::kRectangleSource)) return {{inner, outwards}, {edge, outwards}};
  if (dice.strike(Rule::kRectanglePlace)) return {{edge.moved(outwards), {1, -outwards.dx, -outwards.dy}}};
  if (dice.strike(Rule::kRectangleOrder)) return {{inner, {0, side == 3 ? -1 : side % 2, side / 2}}};
  const int reference = dice.below(10);
  if (!state.available(reference) && dice.strike(Rule::kRectangleReference)) return {{inner, {reference, 0, 0}}};

  Rectangles rectangles;
  if (dice.strike(Rule::kRectangleCount)) rectangles = extremeRectangles(dice, state, Extreme::kMaxRectangles);
  if (dice.strike(Rule::kRectangleArea)) {
    // The area passes its limit only when those of two segments are added.
    rectangles.assign(kRectanglesPerSegment, {inner, {}});
    rectangles.insert(rectangles.end(), 3, {shape.whole(), {}});
    rectangles.push_back({{0, 0, shape.width, shape.height - 4}, {}});
    rectangles.insert(rectangles.end(), 4 * shape.width - kRectanglesPerSegment, {inner, {}});
  }
  if (!rectangles.empty()) rectangles.push_back({inner, {}});
  return rectangles;
}

}  // namespace

Rectangles pickRectangles(Dice& dice, const State& state, Extreme extreme) {
  if (extreme != Extreme::kNone) return extremeRectangles(dice, state, extreme);
  if (!state.available(1) && dice.strike(Rule::kRectangleReference)) return {{{0, 0, 1, 1}, {}}};
  if (state.available(1)) {
    if (Rectangles flawed = flawedRectangles(dice, state); !flawed.empty()) return flawed;
  }
  const int count = dice.upTo(kRectanglesPerTile * state.shape.tiles());
  return randomRectangles(dice, state, count, count < 8 || dice.oneIn(8) ? 16384 : 1 + dice.upTo(24));
}

}  // namespace rdv::reference
