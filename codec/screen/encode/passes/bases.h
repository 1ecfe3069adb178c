#pragma once

#include "codec/screen/encode/passes/anchors.h"

// Chooses the base of each block, and marks the words that the base has wrong. This is block matching over a short list
// of candidates, with the number of differing words as the distortion, since only an exact match saves bits. The
// candidates are the bases of the neighbouring blocks, the same place in the previous frame, a flat colour, and the
// motion vectors that won the frame's vote (votes.h).
//
// settleTile and measureNovelty make a quicker trial of the same kind before the reference slots are known, for
// schedule.h.
namespace rdv::screen {

// This exceeds any real count of wrong words, and is the count of a base that the format forbids.
inline constexpr uint32_t kImpossible = 1U << 20;

// Counts the words of the block that differ from the base. It may stop early once the count exceeds `limit`.
template <class Team>
RDV_PORTABLE uint32_t countWrongWords(const Team& team, const FramePlan& frame, const Region& block, Base base,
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
RDV_PORTABLE void prefetchBase(const Team& team, const FramePlan& frame, const Region& area, Base base) {
  if (base.isFill() || !frame.rules.allows(base, area)) return;
  const Reference& source = frame.references[base.reference];
  team.prefetch(source.at(area.x + base.dx(), area.y + base.dy()), source.stride, area.width, area.height);
}

template <class Team>
RDV_PORTABLE void paintBase(const Team& team, const FramePlan& frame, const Region& tile, int block, Base base,
                            Canvas& canvas) {
  const Region area = blockArea(tile, block);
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
RDV_PORTABLE bool explainsTile(const Team& team, const FramePlan& frame, const Region& tile, Base base) {
  if (!frame.rules.allows(base, tile)) return false;
  for (int block = 0; block < kTileBlocks; ++block) {
    const Region area = blockArea(tile, block);
    if (block == 1) prefetchBase(team, frame, tile, base);
    if (!isEmpty(area) && countWrongWords(team, frame, area, base, 0) != 0) return false;
  }
  return true;
}

// Runs Pass::kSettle for a changed tile. If one base explains it whole, that settles it and the later searches skip it.
// Otherwise it counts among the frame's moving photos, if it is one.
template <class Team>
RDV_PORTABLE void settleTile(const Team& team, FramePlan& frame, int index) {
  constexpr int kTileVectors = 3;  // how many of the frame's vectors are tried
  const Region tile = frame.rules.size.tile(index);
  const int tries = min(frame.rules.vectorCount, kTileVectors);
  bool settled = false;
  for (int i = 0; i <= tries && !settled && !frame.key; ++i) {
    const Base base = i < tries ? Base::of(frame.rules.vectors[i]) : Base::fill(*frame.self().at(tile.x, tile.y));
    settled = explainsTile(team, frame, tile, base);
    if (settled) team.single([&] { frame.maps[index].bases[0] = base; });
  }
  team.single([&] {
    TilePlan& plan = frame.tiles[index];
    plan.settled = settled;
    plan.novel = false;
    if (!settled && plan.movingTexture == Texture::kPhotograph) Team::globalAtomicAdd(&frame.movingPhotos, 1U);
  });
}

// Adds to the frame's estimate of the changed words in film, from the middle row of each block.
template <class Team>
RDV_PORTABLE void measureFilm(const Team& team, FramePlan& frame, const Region& tile) {
  uint32_t words = 0;
  for (int y = tile.y + kBlockSide / 2; y < tile.y + tile.height; y += kBlockSide) {
    words += countBits(
        team.differences(frame.self().at(tile.x, y), frame.references[kPreviousFrame].at(tile.x, y), tile.width));
  }
  team.single([&] { Team::globalAtomicAdd(&frame.filmWords, words * kBlockSide); });
}

// Runs Pass::kNovelty for a tile that is not settled. It adds to the frame's count of novel blocks, which no colour and
// no vector into the previous frame explains, and to its estimate of their costly words.
template <class Team>
RDV_PORTABLE void measureNovelty(const Team& team, const Batch& batch, FramePlan& frame, int index) {
  const Region tile = frame.rules.size.tile(index);
  if (isFilm(batch, frame, index)) return measureFilm(team, frame, tile);
  team.prefetch(frame.self().at(tile.x, tile.y), frame.self().stride, tile.width, tile.height);
  prefetchBase(team, frame, tile, Base::still());
  uint32_t blocks = 0;
  uint32_t words = 0;
  for (int block = 0; block < kTileBlocks; ++block) {
    const Region area = blockArea(tile, block);
    if (isEmpty(area)) continue;
    const uint32_t changed = countWrongWords(team, frame, area, Base::still(), kImpossible);
    const uint32_t* first = frame.self().at(area.x, area.y);
    bool explained = changed == 0 || countWrongWords(team, frame, area, Base::fill(*first), 0) == 0;
    for (int i = 0; i < frame.rules.vectorCount && !explained; ++i) {
      explained = countWrongWords(team, frame, area, Base::of(frame.rules.vectors[i]), 0) == 0;
    }
    if (explained) continue;
    ++blocks;
    // The changed words are weighted by the density of edges in the middle row, which is low in text and high in a
    // photo.
    const uint32_t* middle = frame.self().at(area.x, area.y + area.height / 2);
    words += changed * countBits(team.differences(middle, middle + 1, area.width - 1)) / kBlockSide;
  }
  team.single([&] {
    frame.tiles[index].novel = blocks != 0;
    Team::globalAtomicAdd(&frame.novelBlocks, blocks);
    Team::globalAtomicAdd(&frame.novelWords, words);
  });
}

struct BaseChoice {
  Base base;
  uint32_t wrong;
};

// Returns the best flat colour among a few sampled words. It stops at one that fills at least half the block.
template <class Team>
RDV_PORTABLE BaseChoice chooseFill(const Team& team, const FramePlan& frame, const Region& block) {
  // The samples lie at (15, 0), (0, 15), (15, 0), (8, 8), (5, 11) and (10, 4) of a whole block. Each coordinate is
  // a hexadecimal digit, counted from the right, since a kernel would keep an array in memory.
  constexpr int kSamples = 6;
  constexpr int kSampleColumns = 0xA58F0F;
  constexpr int kSampleRows = 0x4B80F0;
  const auto half = static_cast<uint32_t>(block.width * block.height / 2);
  BaseChoice best{{}, kImpossible};
  for (int i = 0; i < kSamples && best.wrong > half; ++i) {
    const int x = (kSampleColumns >> (4 * i) & 15) * block.width / kBlockSide;
    const int y = (kSampleRows >> (4 * i) & 15) * block.height / kBlockSide;
    const Base fill = Base::fill(*frame.self().at(block.x + x, block.y + y));
    if (i > 0 && fill == best.base) continue;
    if (const uint32_t wrong = countWrongWords(team, frame, block, fill, best.wrong); wrong < best.wrong)
      best = {fill, wrong};
  }
  return best;
}

// Tries the candidates from the cheapest to code to the dearest, and stops when none that is left can win. A candidate
// costs its wrong words plus a price for naming it, which is also measured in wrong words.
template <class Team>
RDV_PORTABLE BaseChoice chooseBase(const Team& team, const FramePlan& frame, const Region& block, Base left,
                                   Base above) {
  // These candidates come before the frame's vectors, which are numbered from 0.
  constexpr int kLeft = -4;
  constexpr int kAbove = -3;
  constexpr int kStill = -2;
  constexpr int kFill = -1;
  constexpr uint32_t kInexactPrice = 3;            // for the mode and the cell flags of a block with any wrong word
  constexpr uint32_t kMaxWrongOnBackground = 180;  // of 256; with more, the colour is not taken for a background
  BaseChoice best{};
  uint32_t bestCost = kImpossible;
  const auto consider = [&](BaseChoice choice, uint32_t price) {
    const uint32_t cost = choice.wrong + price + (choice.wrong != 0 ? kInexactPrice : 0);
    if (cost < bestCost) best = choice, bestCost = cost;
  };
  BaseChoice fill{{}, kImpossible};
  for (int i = kLeft; i < frame.rules.vectorCount; ++i) {
    const uint32_t price = i < kStill ? 0 : i == kStill ? 1 : 2;
    if (price >= bestCost) break;
    if (i == kFill) {
      consider(fill = chooseFill(team, frame, block), price);
      // Most vectors are rejected within the upper half of the block, so only that is prefetched.
      const Region half{block.x, block.y, block.width, min(block.height, kBlockSide / 2)};
      for (int v = 0; v < frame.rules.vectorCount && price < bestCost; ++v) {
        prefetchBase(team, frame, half, Base::of(frame.rules.vectors[v]));
      }
      continue;
    }
    const Base base = i >= 0        ? Base::of(frame.rules.vectors[i])
                      : i == kLeft  ? left
                      : i == kAbove ? above
                                    : Base::still();
    if ((i > kLeft && base == left) || (i > kAbove && base == above)) continue;
    consider({base, countWrongWords(team, frame, block, base, bestCost)}, price);
  }
  // Whole glyphs on a flat background are cheaper than the difference of two texts, because block copies can cover
  // them. So a background colour wins over an inexact base even with up to half as many wrong words again.
  return best.wrong != 0 && fill.wrong < kMaxWrongOnBackground && 2 * fill.wrong < 3 * best.wrong ? fill : best;
}

// Fills the masks `wrong`, `costly` and `seeds` for the blocks whose bits are set in `wrongBlocks`.
template <class Team>
RDV_PORTABLE void findWrongWords(const Team& team, const FramePlan& frame, const Region& tile, uint32_t wrongBlocks,
                                 TileMasks& masks) {
  Canvas& canvas = team.global->tile.base;
  for (int top = 0; top < tile.height; top += kBlockSide) {
    uint64_t columns = 0;
    for (int i = 0, block = top / kBlockSide * kBlocksAcross; i < kBlocksAcross; ++i, ++block) {
      if ((wrongBlocks >> block & 1) == 0) continue;
      paintBase(team, frame, tile, block, team.shared->bases[block], canvas);
      columns |= bitRange(i * kBlockSide, (i + 1) * kBlockSide);
    }
    for (int y = top; y < min(top + kBlockSide, tile.height) && columns != 0; ++y) {
      const uint64_t wrong =
          columns & team.differences(frame.self().at(tile.x, tile.y + y), &canvas[Canvas::at(0, y)], tile.width);
      if (wrong == 0) continue;
      const RowCorners corners = findCorners(team, frame.self(), tile, y);
      team.single([&] {
        masks.wrong[y] = wrong;
        masks.costly[y] = wrong & corners.unlike;
        masks.seeds[y] = wrong & corners.anchors;
      });
    }
  }
}

// Runs Pass::kBases for a tile.
template <class Team>
RDV_PORTABLE void chooseBases(const Team& team, const Batch& batch, const FramePlan& frame, int index) {
  TileMap& map = frame.maps[index];
  TileMasks& masks = frame.masks[index];
  // The kind and `touched` still date from an earlier batch, and tell whether it left anything in the masks.
  if (map.kind == TileKind::kMixed || frame.tiles[index].touched) {
    team.forEach(kTileSide, [&](int y) { masks.wrong[y] = masks.costly[y] = masks.seeds[y] = masks.covered[y] = 0; });
  }
  team.single([&] {
    frame.tiles[index].touched = false;
    map.kind = TileKind::kUnchanged;
  });
  if (!frame.changed(index)) return;
  const Region tile = frame.rules.size.tile(index);
  auto& bases = team.shared->bases;
  const bool settled = !frame.key && frame.tiles[index].settled;
  if (isFilm(batch, frame, index) && !settled) {
    team.single([&] { map.kind = TileKind::kMixed; });  // film.h chooses its bases.
    return;
  }
  uint32_t wrongBlocks = 0;
  bool uniform = true;
  // A tile cannot see its neighbours' choices, but they most likely chose the frame's first vector.
  const Base first = settled                       ? map.bases[0]
                     : frame.rules.vectorCount > 0 ? Base::of(frame.rules.vectors[0])
                                                   : Base::still();
  if (!settled) {
    team.prefetch(frame.self().at(tile.x, tile.y), frame.self().stride, tile.width, tile.height);
    prefetchBase(team, frame, tile, first);
  }
  for (int block = 0; block < kTileBlocks && !settled; ++block) {
    const Region area = blockArea(tile, block);
    const Base above = block >= kBlocksAcross ? bases[block - kBlocksAcross] : first;
    const Base left = block % kBlocksAcross > 0 ? bases[block - 1] : above;
    const BaseChoice choice = isEmpty(area) ? BaseChoice{left, 0} : chooseBase(team, frame, area, left, above);
    team.single([&] { bases[block] = choice.base; });
    wrongBlocks |= (choice.wrong != 0 ? 1U : 0U) << block;
    uniform = uniform && choice.wrong == 0 && choice.base == bases[0];
  }
  team.single([&] { map.kind = uniform ? TileKind::kUniform : TileKind::kMixed; });
  team.forEach(kTileBlocks, [&](int block) {
    map.bases[block] = settled ? first : bases[block];
    map.modes[block] = static_cast<uint8_t>((wrongBlocks >> block & 1) != 0 ? kClasses : kExact);
  });
  if (wrongBlocks != 0) findWrongWords(team, frame, tile, wrongBlocks, masks);
}

}  // namespace rdv::screen
