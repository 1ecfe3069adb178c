// Implements pickBlockCopies() of picks.h: random lists of block copies, worst cases, and lists that break one rule.

#include "tests/reference/generate/picks.h"

namespace rdv::reference {
namespace {

using BlockCopies = std::vector<BlockCopy>;

bool valid(const State& state, const BlockCopy& copy) {
  const auto& [area, vector] = copy;
  return state.shape.holds(area) && state.shape.holds(area.moved(vector)) && state.available(vector.reference) &&
         (vector.reference != 0 || vector.dy < 0 || (vector.dy == 0 && vector.dx < 0));
}

// Returns a random block copy, which may be invalid.
BlockCopy anyBlockCopy(Random& random, const State& state, int longestSide, const BlockCopies& earlier) {
  const Shape& shape = state.shape;
  Area area;
  area.width = 1 + random.upTo(std::min(longestSide, shape.width) - 1);
  area.height = 1 + random.upTo(std::min(longestSide, shape.height) - 1);
  area.x = random.below(shape.width - area.width + 1);
  area.y = random.below(shape.height - area.height + 1);
  if (!earlier.empty() && random.oneIn(2)) {
    const Area& last = earlier.back().area;
    area.x = last.x + last.width + random.signedUpTo(4);
    area.y = last.y + last.height - area.height + random.signedUpTo(2);
  }
  if (!earlier.empty() && random.oneIn(3)) {
    return {area, earlier[earlier.size() - 1 - random.below(std::min<int64_t>(std::ssize(earlier), 10))].vector};
  }
  const int reference = random.oneIn(3) ? 0 : random.below(2 + std::ssize(state.slots));
  return {area, {reference, random.signedUpTo(shape.width - 1), random.signedUpTo(shape.height - 1)}};
}

// Returns `count` valid block copies, or fewer if too many tries fail.
BlockCopies randomBlockCopies(Random& random, const State& state, int count, int longestSide) {
  BlockCopies copies;
  int64_t room = int64_t{4} * state.shape.width * state.shape.height;
  for (int tries = 30 * count; tries > 0 && std::ssize(copies) < count; --tries) {
    const BlockCopy copy = anyBlockCopy(random, state, longestSide, copies);
    const int words = copy.area.width * copy.area.height;
    if (!valid(state, copy) || words > room) continue;
    room -= words;
    copies.push_back(copy);
  }
  return copies;
}

BlockCopies extremeBlockCopies(Random& random, const State& state, Extreme extreme) {
  const int width = state.shape.width;
  const int height = state.shape.height;
  const BlockCopy rows{{1, 0, width - 1, height}, {0, -1, 0}};
  switch (extreme) {
    case Extreme::kRowChains:
      return {rows};
    case Extreme::kColumnChains:
      return {{{0, 1, width, height - 1}, {0, 0, -1}}};
    case Extreme::kOneChain:
      return {rows, {{0, 1, 1, height - 1}, {0, width - 1, -1}}};
    case Extreme::kMaxBlockCopies:
      return randomBlockCopies(random, state, kCopiesPerTile * state.shape.tiles(), 1);
    case Extreme::kMaxArea: {
      const BlockCopy still{state.shape.whole(), {}};
      return {still, still, still, {{0, 0, 1, height}, {1, 1, 0}}, {rows.area, {1, -1, 0}}};
    }
    default:
      return {};
  }
}

// Returns block copies that break the armed rule by the smallest margin, or none if no rule is to be broken now.
BlockCopies invalidBlockCopies(Random& random, const State& state) {
  const Shape& shape = state.shape;
  const Area inner{1, 1, 1, 1};
  const int side = random.below(4);
  const MotionVector outwards = std::array<MotionVector, 4>{{{1, -1, 0}, {1, 0, -1}, {1, 1, 0}, {1, 0, 1}}}[side];
  const Area edge{side == 2 ? shape.width - 2 : 0, side == 3 ? shape.height - 2 : 0, 2, 2};
  // Only the recent list can give a source outside the plane, so a valid block copy adds the vector first.
  if (random.breakNow(Rule::kCopySource)) return {{inner, outwards}, {edge, outwards}};
  if (random.breakNow(Rule::kCopyPosition)) return {{edge.moved(outwards), {1, -outwards.dx, -outwards.dy}}};
  if (random.breakNow(Rule::kCopyOrder)) return {{inner, {0, side == 3 ? -1 : side % 2, side / 2}}};
  const int reference = random.below(10);
  if (!state.available(reference) && random.breakNow(Rule::kCopyReference)) return {{inner, {reference, 0, 0}}};

  BlockCopies copies;
  if (random.breakNow(Rule::kCopyCount)) copies = extremeBlockCopies(random, state, Extreme::kMaxBlockCopies);
  if (random.breakNow(Rule::kCopyArea)) {
    // The area passes its limit only when those of two segments are added.
    copies.assign(kCopiesPerSegment, {inner, {}});
    copies.insert(copies.end(), 3, {shape.whole(), {}});
    copies.push_back({{0, 0, shape.width, shape.height - 4}, {}});
    copies.insert(copies.end(), 4 * shape.width - kCopiesPerSegment, {inner, {}});
  }
  if (!copies.empty()) copies.push_back({inner, {}});
  return copies;
}

}  // namespace

BlockCopies pickBlockCopies(Random& random, const State& state, Extreme extreme) {
  if (extreme != Extreme::kNone) return extremeBlockCopies(random, state, extreme);
  if (!state.available(1) && random.breakNow(Rule::kCopyReference)) return {{{0, 0, 1, 1}, {}}};
  if (state.available(1)) {
    if (BlockCopies invalid = invalidBlockCopies(random, state); !invalid.empty()) return invalid;
  }
  const int count = random.upTo(kCopiesPerTile * state.shape.tiles());
  return randomBlockCopies(random, state, count, count < 8 || random.oneIn(8) ? 16384 : 1 + random.upTo(24));
}

}  // namespace rdv::reference
