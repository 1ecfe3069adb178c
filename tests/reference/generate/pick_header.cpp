#include <set>

#include "tests/reference/generate/picks.h"

namespace rdv::reference {
namespace {

void pickLive(Dice& dice, const Shape& shape, Header& header) {
  const int components = static_cast<int>(shape.components.size());
  uint32_t live = dice.oneIn(2) ? (1 << components) - 1 : dice.below(1 << components);
  uint32_t liveBits = 0;
  for (int c = 0; c < components; ++c) {
    if ((live >> c & 1) != 0) liveBits |= shape.components[c].mask();
  }
  const int wordBits = 8 * shape.wordBytes;
  header.constants = dice.oneIn(3) ? 0 : dice.word() >> (32 - wordBits) & ~liveBits;

  if (components < 4 && dice.strike(Rule::kLiveSet)) live |= 1U << components;
  if (wordBits < 32 && dice.strike(Rule::kConstants, 2)) header.constants |= 1U << wordBits;
  if (liveBits != 0 && dice.strike(Rule::kConstants)) header.constants |= std::bit_floor(liveBits);
  header.live = live;
}

std::vector<Vector> pickVectors(Dice& dice, const State& state) {
  std::vector<Vector> vectors(dice.strike(Rule::kCount, 8) ? 65 : dice.upTo(64));
  for (Vector& vector : vectors) {
    const bool wild = dice.oneIn(8);
    vector.reference = 1 + dice.below(wild ? 9 : 1 + std::ssize(state.slots));
    vector.dx = dice.signedUpTo(wild ? 16383 : state.shape.width - 1);
    vector.dy = dice.signedUpTo(wild ? 16383 : state.shape.height - 1);
  }
  if (vectors.empty()) return vectors;
  if (dice.strike(Rule::kCount, 6)) vectors.back().reference = 10;
  if (dice.strike(Rule::kCount, 5)) vectors.back().dx = -16384;
  if (dice.strike(Rule::kCount, 4)) vectors.back().dy = 16384;
  return vectors;
}

std::vector<std::vector<uint64_t>> pickKeys(Dice& dice, int keys, int keyBits) {
  const uint64_t end = uint64_t{1} << keyBits;
  std::vector<std::vector<uint64_t>> runs;
  while (keys > 0) {
    // A run may have few bits, so that colours repeat, and may lie at either end of the range.
    const uint64_t span = dice.oneIn(2) ? end : end >> dice.below(keyBits + 1);
    const uint64_t first = dice.oneIn(2) ? 0 : end - span;
    std::set<uint64_t> run;
    const int most = static_cast<int>(std::min<uint64_t>(keys, span));
    for (int i = dice.upTo(most - 1); i >= 0; --i) run.insert(first + dice.word() % span);
    keys -= static_cast<int>(run.size());
    runs.emplace_back(run.begin(), run.end());
  }
  if (!runs.empty() && keyBits < 32 && dice.strike(Rule::kPaletteKey)) runs.back().back() = end;
  return runs;
}

void pickPalette(Dice& dice, const State& state, Extreme extreme, Header& header) {
  header.emptiesPalette = !header.key && dice.oneIn(5);
  const int room = kMaxColours - static_cast<int>(header.key || header.emptiesPalette ? 0 : state.palette.size());
  int keys = extreme == Extreme::kFullPalette ? room : dice.upTo(std::min(room, 1500));
  if (room < kMaxColours && dice.strike(Rule::kPaletteSize)) keys = room + 1;
  const Channels channels = header.live ? Channels(state.shape, *header.live, header.constants) : state.channels;
  header.keyRuns = pickKeys(dice, keys, channels.keyBits());
}

std::vector<int> pickLevels(Dice& dice, int tokens) {
  std::vector<int> levels(tokens <= 4 ? tokens : dice.between(1, tokens));
  const bool lopsided = dice.oneIn(3);
  for (int& level : levels) level = lopsided ? 31 * dice.below(2) : dice.below(32);
  if (tokens > 4 && dice.strike(Rule::kLevels, 8)) levels = {31, 32};
  if (tokens > 4 && dice.strike(Rule::kLevels, 8)) levels = {0, -1};
  if (!std::has_single_bit(static_cast<unsigned>(tokens)) && tokens > 4 && dice.strike(Rule::kLevels))
    levels.resize(tokens + 1);
  return levels;
}

std::vector<TableUpdate> pickUpdates(Dice& dice) {
  std::vector<TableUpdate> updates;
  const int wanted = dice.upTo(kContexts);
  for (int context = 0; context < kContexts; ++context) {
    if (dice.below(kContexts) < wanted) updates.push_back({context, pickLevels(dice, tokensOf(context))});
  }
  return updates;
}

std::vector<TileSegment> pickTileSegments(Dice& dice, int tiles, bool key) {
  if (dice.oneIn(4)) return {{0, tiles}};
  std::vector<TileSegment> segments;
  for (int next = 0; next < tiles;) {
    const int length = 1 + dice.upTo(tiles - 1 - next);
    const bool leftOut = key ? dice.strike(Rule::kKeyFrameGap, 2) : dice.oneIn(4);
    if (!leftOut) segments.push_back({next, length});
    next += length;
  }
  return segments;
}

}  // namespace

Header pickHeader(Dice& dice, const State& state, bool key, Extreme extreme) {
  Header header{.key = key};
  if (key) header.slots = dice.strike(Rule::kCount) ? 9 : dice.below(9);
  if (key || dice.oneIn(4)) pickLive(dice, state.shape, header);
  if (!key) {
    const int slots = static_cast<int>(state.slots.size());
    if (slots > 0 && !dice.oneIn(4)) header.keptSlot = dice.below(slots);
    if (slots < 8 && dice.strike(Rule::kKeptSlot)) header.keptSlot = slots;
    header.vectors = pickVectors(dice, state);
  }
  pickPalette(dice, state, extreme, header);
  header.updates = pickUpdates(dice);
  const int tiles = state.shape.tiles();
  header.tileSegments =
      extreme == Extreme::kFullSegment ? std::vector<TileSegment>{{0, tiles}} : pickTileSegments(dice, tiles, key);
  return header;
}

}  // namespace rdv::reference
