#pragma once

#include "codec/screen/encode/anchors.h"

// A base for each block, and the masks of the words that it has wrong.
namespace rdv::screen {

inline constexpr uint32_t kImpossible = 1U << 20;

// A count above `limit` may be cut short.
template <class Team>
RDV_PORTABLE uint32_t wrongWords(const Team& team, const FramePlan& frame, const Area& block, Base base,
                                 uint32_t limit) {
  if (!frame.rules.allows(base, block)) return kImpossible;
  const uint32_t* words = frame.self().at(block.x, block.y);
  const ptrdiff_t stride = frame.self().stride;
  if (base.isFill()) {
    return team.sumArea(block.width, block.height, limit,
                        [=](int x, int y) { return words[y * stride + x] != base.value ? 1U : 0U; });
  }
  const uint32_t* source = frame.references[base.reference].at(block.x + base.dx(), block.y + base.dy());
  const ptrdiff_t sourceStride = frame.references[base.reference].stride;
  return team.sumArea(block.width, block.height, limit,
                      [=](int x, int y) { return words[y * stride + x] != source[y * sourceStride + x] ? 1U : 0U; });
}

template <class Team>
RDV_PORTABLE void expectBase(const Team& team, const FramePlan& frame, const Area& area, Base base) {
  if (base.isFill() || !frame.rules.allows(base, area)) return;
  const Reference& source = frame.references[base.reference];
  team.expect(source.at(area.x + base.dx(), area.y + base.dy()), source.stride, area.width, area.height);
}

template <class Team>
RDV_PORTABLE void paintBase(const Team& team, const FramePlan& frame, const Area& tile, int block, Base base,
                            Canvas& canvas) {
  const Area area = blockOf(tile, block);
  uint32_t* to = &canvas[Canvas::at(area.x - tile.x, area.y - tile.y)];
  if (base.isFill()) {
    team.forArea(kBlockSide, kBlockSide, [=](int x, int y) { to[y * Canvas::kStride + x] = base.value; });
  } else {
    const Reference& source = frame.references[base.reference];
    team.copyWords(to, Canvas::kStride, source.at(area.x + base.dx(), area.y + base.dy()), source.stride, area.width,
                   area.height);
  }
}

template <class Team>
RDV_PORTABLE bool explainsTile(const Team& team, const FramePlan& frame, const Area& tile, Base base) {
  if (!frame.rules.allows(base, tile)) return false;
  for (int block = 0; block < kTileBlocks; ++block) {
    const Area area = blockOf(tile, block);
    if (block == 1) expectBase(team, frame, tile, base);
    if (!area.empty() && wrongWords(team, frame, area, base, 0) != 0) return false;
  }
  return true;
}

// Counts what no vector into the previous frame explains, and settles the tile if one explains all of it.
template <class Team>
RDV_PORTABLE void measureNovelty(const Team& team, FramePlan& frame, int index) {
  constexpr int kTileVectors = 3;
  const Area tile = frame.rules.size.tile(index);
  const int vectors = frame.rules.vectorCount;
  TilePlan& plan = frame.tiles[index];
  team.expect(frame.self().at(tile.x, tile.y), frame.self().stride, tile.width, tile.height);
  for (int i = 0, tries = min(vectors, kTileVectors); i <= tries; ++i) {
    const Base base = i < tries ? Base::of(frame.rules.vectors[i]) : Base::fill(*frame.self().at(tile.x, tile.y));
    if (!explainsTile(team, frame, tile, base)) continue;
    team.once([&] {
      plan.settled = true;
      plan.novel = false;
      frame.maps[index].bases[0] = base;
    });
    return;
  }
  expectBase(team, frame, tile, Base::still());
  uint32_t blocks = 0;
  uint32_t words = 0;
  for (int block = 0; block < kTileBlocks; ++block) {
    const Area area = blockOf(tile, block);
    if (area.empty()) continue;
    const uint32_t changed = wrongWords(team, frame, area, Base::still(), kImpossible);
    const uint32_t* first = frame.self().at(area.x, area.y);
    bool explained = changed == 0 || wrongWords(team, frame, area, Base::fill(*first), 0) == 0;
    for (int i = 0; i < vectors && !explained; ++i) {
      explained = wrongWords(team, frame, area, Base::of(frame.rules.vectors[i]), 0) == 0;
    }
    if (explained) continue;
    ++blocks;
    // Edges along one row tell text from a photo.
    const uint32_t* middle = frame.self().at(area.x, area.y + area.height / 2);
    words += changed * countBits(team.differences(middle, middle + 1, area.width - 1)) / kBlockSide;
  }
  team.once([&] {
    plan.settled = false;
    plan.novel = blocks != 0;
    Team::sharedAdd(&frame.novelBlocks, blocks);
    Team::sharedAdd(&frame.novelWords, words);
  });
}

struct BaseChoice {
  Base base;
  uint32_t wrong;
};

// The commonest of a few words of the block.
template <class Team>
RDV_PORTABLE BaseChoice chooseFill(const Team& team, const FramePlan& frame, const Area& block) {
  constexpr int kSamples = 6;
  const auto half = static_cast<uint32_t>(block.width * block.height / 2);
  BaseChoice best{{}, kImpossible};
  for (int i = 0; i < kSamples && best.wrong > half; ++i) {
    const int x = (0xA58F0F >> (4 * i) & 15) * block.width / kBlockSide;
    const int y = (0x4B80F0 >> (4 * i) & 15) * block.height / kBlockSide;
    const Base fill = Base::fill(*frame.self().at(block.x + x, block.y + y));
    if (i > 0 && fill == best.base) continue;
    if (const uint32_t wrong = wrongWords(team, frame, block, fill, best.wrong); wrong < best.wrong)
      best = {fill, wrong};
  }
  return best;
}

// Prices are in wrong words.
template <class Team>
RDV_PORTABLE BaseChoice chooseBase(const Team& team, const FramePlan& frame, const Area& block, Base left, Base above) {
  BaseChoice best{};
  uint32_t bestCost = kImpossible;
  const auto consider = [&](BaseChoice choice, uint32_t price) {
    const uint32_t cost = choice.wrong + price + (choice.wrong != 0 ? 3 : 0);
    if (cost < bestCost) best = choice, bestCost = cost;
  };
  BaseChoice fill{{}, kImpossible};
  for (int i = -4; i < frame.rules.vectorCount; ++i) {
    const uint32_t price = i < -2 ? 0 : i == -2 ? 1 : 2;
    if (price >= bestCost) break;
    if (i == -1) {
      consider(fill = chooseFill(team, frame, block), price);
      // Most vectors are dropped within the upper half.
      const Area half{block.x, block.y, block.width, min(block.height, kBlockSide / 2)};
      for (int v = 0; v < frame.rules.vectorCount && price < bestCost; ++v) {
        expectBase(team, frame, half, Base::of(frame.rules.vectors[v]));
      }
      continue;
    }
    const Base base = i >= 0 ? Base::of(frame.rules.vectors[i]) : i == -4 ? left : i == -3 ? above : Base::still();
    if ((i > -4 && base == left) || (i > -3 && base == above)) continue;
    consider({base, wrongWords(team, frame, block, base, bestCost)}, price);
  }
  // Whole glyphs on a plain ground are cheaper than the difference of two texts.
  return best.wrong != 0 && fill.wrong < 180 && 2 * fill.wrong < 3 * best.wrong ? fill : best;
}

template <class Team>
RDV_PORTABLE void findWrongWords(const Team& team, const FramePlan& frame, const Area& tile, uint32_t wrongBlocks,
                                 TileMasks& masks) {
  Canvas& canvas = team.far->tile.base;
  for (int top = 0; top < tile.height; top += kBlockSide) {
    uint64_t columns = 0;
    for (int i = 0, block = top / kBlockSide * kBlocksAcross; i < kBlocksAcross; ++i, ++block) {
      if ((wrongBlocks >> block & 1) == 0) continue;
      paintBase(team, frame, tile, block, team.near->bases[block], canvas);
      columns |= bitRange(i * kBlockSide, (i + 1) * kBlockSide);
    }
    for (int y = top; y < min(top + kBlockSide, tile.height) && columns != 0; ++y) {
      const uint64_t wrong =
          columns & team.differences(frame.self().at(tile.x, tile.y + y), &canvas[Canvas::at(0, y)], tile.width);
      if (wrong == 0) continue;
      const RowTraits traits = traitsOfRow(team, frame.self(), tile, y);
      team.once([&] {
        masks.wrong[y] = wrong;
        masks.costly[y] = wrong & traits.unlike;
        masks.seeds[y] = wrong & traits.anchors;
      });
    }
  }
}

template <class Team>
RDV_PORTABLE void chooseBases(const Team& team, const FramePlan& frame, int index) {
  TileMap& map = frame.maps[index];
  TileMasks& masks = frame.masks[index];
  // Until here, these two say whether an earlier batch left anything in the masks.
  if (map.kind == TileKind::kMixed || frame.tiles[index].touched) {
    team.forEach(kTileSide, [&](int y) { masks.wrong[y] = masks.costly[y] = masks.seeds[y] = masks.covered[y] = 0; });
  }
  team.once([&] {
    frame.tiles[index].touched = false;
    map.kind = TileKind::kUnchanged;
  });
  if (!frame.changed(index)) return;
  const Area tile = frame.rules.size.tile(index);
  auto& bases = team.near->bases;
  const bool settled = !frame.key && frame.tiles[index].settled;
  uint32_t wrongBlocks = 0;
  bool uniform = true;
  // A tile cannot see its neighbours' choices, but they most likely chose the frame's first vector.
  const Base first = settled                       ? map.bases[0]
                     : frame.rules.vectorCount > 0 ? Base::of(frame.rules.vectors[0])
                                                   : Base::still();
  if (!settled) {
    team.expect(frame.self().at(tile.x, tile.y), frame.self().stride, tile.width, tile.height);
    expectBase(team, frame, tile, first);
  }
  for (int block = 0; block < kTileBlocks && !settled; ++block) {
    const Area area = blockOf(tile, block);
    const Base above = block >= kBlocksAcross ? bases[block - kBlocksAcross] : first;
    const Base left = block % kBlocksAcross > 0 ? bases[block - 1] : above;
    const BaseChoice choice = area.empty() ? BaseChoice{left, 0} : chooseBase(team, frame, area, left, above);
    team.once([&] { bases[block] = choice.base; });
    wrongBlocks |= (choice.wrong != 0 ? 1U : 0U) << block;
    uniform = uniform && choice.wrong == 0 && choice.base == bases[0];
  }
  team.once([&] { map.kind = uniform ? TileKind::kUniform : TileKind::kMixed; });
  team.forEach(kTileBlocks, [&](int block) {
    map.bases[block] = settled ? first : bases[block];
    map.modes[block] = (wrongBlocks >> block & 1) != 0 ? kClasses : kExact;
  });
  if (wrongBlocks != 0) findWrongWords(team, frame, tile, wrongBlocks, masks);
}

}  // namespace rdv::screen
