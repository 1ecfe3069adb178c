// Implements pickHeader() of picks.h. Each call of breakNow() marks a place where the header can be made invalid.

#include <set>

#include "tests/reference/generate/picks.h"

namespace rdv::reference {
namespace {

void pickLive(Random& random, const Shape& shape, Header& header) {
  const int components = static_cast<int>(shape.components.size());
  uint32_t live = random.oneIn(2) ? (1 << components) - 1 : random.below(1 << components);
  uint32_t liveBits = 0;
  for (int c = 0; c < components; ++c) {
    if ((live >> c & 1) != 0) liveBits |= shape.components[c].mask();
  }
  const int wordBits = 8 * shape.wordBytes;
  header.constants = random.oneIn(3) ? 0 : random.word() >> (32 - wordBits) & ~liveBits;

  if (components < 4 && random.breakNow(Rule::kLiveSet)) live |= 1U << components;
  if (wordBits < 32 && random.breakNow(Rule::kConstants, 2)) header.constants |= 1U << wordBits;
  if (liveBits != 0 && random.breakNow(Rule::kConstants)) header.constants |= std::bit_floor(liveBits);
  header.live = live;
}

std::vector<MotionVector> pickVectors(Random& random, const State& state) {
  std::vector<MotionVector> vectors(random.breakNow(Rule::kCount, 8) ? 65 : random.upTo(64));
  for (MotionVector& vector : vectors) {
    const bool wild = random.oneIn(8);
    vector.reference = 1 + random.below(wild ? 9 : 1 + std::ssize(state.slots));
    vector.dx = random.signedUpTo(wild ? 16383 : state.shape.width - 1);
    vector.dy = random.signedUpTo(wild ? 16383 : state.shape.height - 1);
  }
  if (vectors.empty()) return vectors;
  if (random.breakNow(Rule::kCount, 6)) vectors.back().reference = 10;
  if (random.breakNow(Rule::kCount, 5)) vectors.back().dx = -16384;
  if (random.breakNow(Rule::kCount, 4)) vectors.back().dy = 16384;
  return vectors;
}

std::vector<std::vector<uint64_t>> pickKeys(Random& random, int keys, int keyBits) {
  const uint64_t end = uint64_t{1} << keyBits;
  std::vector<std::vector<uint64_t>> runs;
  while (keys > 0) {
    // A run may have few bits, so that colours repeat, and may lie at either end of the range.
    const uint64_t span = random.oneIn(2) ? end : end >> random.below(keyBits + 1);
    const uint64_t first = random.oneIn(2) ? 0 : end - span;
    std::set<uint64_t> run;
    const int max = static_cast<int>(std::min<uint64_t>(keys, span));
    for (int i = random.upTo(max - 1); i >= 0; --i) run.insert(first + random.word() % span);
    keys -= static_cast<int>(run.size());
    runs.emplace_back(run.begin(), run.end());
  }
  if (!runs.empty() && keyBits < 32 && random.breakNow(Rule::kPaletteKey)) runs.back().back() = end;
  return runs;
}

void pickPalette(Random& random, const State& state, Extreme extreme, Header& header) {
  header.emptiesPalette = !header.key && random.oneIn(5);
  const int room = kMaxColours - static_cast<int>(header.key || header.emptiesPalette ? 0 : state.palette.size());
  int keys = extreme == Extreme::kFullPalette ? room : random.upTo(std::min(room, 1500));
  if (room < kMaxColours && random.breakNow(Rule::kPaletteSize)) keys = room + 1;
  const Channels channels = header.live ? Channels(state.shape, *header.live, header.constants) : state.channels;
  header.keyRuns = pickKeys(random, keys, channels.keyBits());
}

std::vector<int> pickLevels(Random& random, int tokens) {
  std::vector<int> levels(tokens <= 4 ? tokens : random.between(1, tokens));
  const bool lopsided = random.oneIn(3);
  for (int& level : levels) level = lopsided ? 31 * random.below(2) : random.below(32);
  if (tokens > 4 && random.breakNow(Rule::kLevels, 8)) levels = {31, 32};
  if (tokens > 4 && random.breakNow(Rule::kLevels, 8)) levels = {0, -1};
  if (!std::has_single_bit(static_cast<unsigned>(tokens)) && tokens > 4 && random.breakNow(Rule::kLevels))
    levels.resize(tokens + 1);
  return levels;
}

std::vector<TableUpdate> pickUpdates(Random& random) {
  std::vector<TableUpdate> updates;
  const int wanted = random.upTo(kContexts);
  for (int context = 0; context < kContexts; ++context) {
    if (random.below(kContexts) < wanted) updates.push_back({context, pickLevels(random, tokenCount(context))});
  }
  return updates;
}

std::vector<TileSegment> pickTileSegments(Random& random, int tiles, bool key) {
  if (random.oneIn(4)) return {{0, tiles}};
  std::vector<TileSegment> segments;
  for (int next = 0; next < tiles;) {
    const int length = 1 + random.upTo(tiles - 1 - next);
    const bool leftOut = key ? random.breakNow(Rule::kKeyFrameGap, 2) : random.oneIn(4);
    if (!leftOut) segments.push_back({next, length});
    next += length;
  }
  return segments;
}

}  // namespace

Header pickHeader(Random& random, const State& state, bool key, Extreme extreme) {
  Header header{.key = key};
  if (key) header.slots = random.breakNow(Rule::kCount) ? 9 : random.below(9);
  if (key || random.oneIn(4)) pickLive(random, state.shape, header);
  if (!key) {
    const int slots = static_cast<int>(state.slots.size());
    if (slots > 0 && !random.oneIn(4)) header.keptSlot = random.below(slots);
    if (slots < 8 && random.breakNow(Rule::kKeptSlot)) header.keptSlot = slots;
    header.vectors = pickVectors(random, state);
  }
  pickPalette(random, state, extreme, header);
  header.updates = pickUpdates(random);
  const int tiles = state.shape.tiles();
  header.tileSegments =
      extreme == Extreme::kFullSegment ? std::vector<TileSegment>{{0, tiles}} : pickTileSegments(random, tiles, key);
  return header;
}

}  // namespace rdv::reference
