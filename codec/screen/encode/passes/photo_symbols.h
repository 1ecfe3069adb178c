#pragma once

#include "codec/screen/encode/scratch.h"

// Lists the symbols of a tile that has only photo words, a row at a time. They equal those that the serial syntax
// lists. An encoder knows all residuals in advance, so here no word has to wait for its left neighbour.
namespace rdv::screen {

// Each residual must be a single symbol and each flagged cell be whole, so that their places in the list are known.
constexpr bool canListByRows(const Channels& channels, const Region& tile, const TileMap& map, bool touched) {
  bool narrow = channels.count > 0;
  for (const Channel& channel : channels.channel) narrow = narrow && channel.bits <= kMaxRawBits;
  return narrow && !touched && tile.width % kCellSide == 0 && map.hasOnlyPhotoWords();
}

// Finds the sizes and then the symbols of one row's coded words. `overBase` has a bit for each block of the row.
template <int kCount, class Team>
RDV_PORTABLE void findRowSymbols(const Team& team, const Channels channels, const uint32_t* values, int y,
                                 uint64_t coded, uint32_t overBase) {
  auto& scratch = team.shared->syntax;
  uint32_t* row = scratch.rows.sizeRow(y);
  const uint32_t* above = scratch.rows.sizeRow(y - 1);
  const uint32_t* twoAbove = scratch.rows.sizeRow(y - 2);
  uint32_t* symbols = scratch.symbols.data();
  team.forBlocksOfRow(~uint64_t{0}, [=](int block, int column) {
    const int x = block * kBlockSide + column;
    uint32_t sizes = 0;
    RDV_UNROLL_CHANNELS
    for (int c = 0; c < kCount; ++c) {
      const Channel& channel = channels.channel[c];
      sizes |= residualSize(channel, signedResidual(channel, values[x] >> channel.shift)) << (8 * c);
    }
    row[x] = sizes & (0U - (static_cast<uint32_t>(coded >> (block * kBlockSide)) >> column & 1));
  });
  team.forBlocksOfRow(coded, [=](int block, int column) {
    const int x = block * kBlockSide + column;
    const uint32_t sums = sumNeighbourSizes(row, above, twoAbove, x);
    RDV_UNROLL_CHANNELS
    for (int c = 0; c < kCount; ++c) {
      const Channel& channel = channels.channel[c];
      const int group = photoGroup(c, row[x] >> (8 * max(c - 1, 0)) & 0xFF);
      const int context = photoContext(group, static_cast<int>(overBase >> block & 1), sums >> (8 * c) & 0xFF);
      const uint32_t folded = foldSign(signedResidual(channel, values[x] >> channel.shift));
      symbols[x * kCount + c] = symbolOfNumber<kPhotoFamily>(context, directTokens(channel), folded).packed;
    }
  });
}

// Lists the symbols from `next` on, and returns their end.
template <class Team>
RDV_PORTABLE Symbol* listPhotoSymbols(const Team& team, const Channels& given, int height, const TileMap& map,
                                      const TileDetail& detail, Symbol* next) {
  auto& scratch = team.shared->syntax;
  const uint64_t overBase = team.ballot(kTileBlocks, [&](int block) { return isOverBase(map.modes[block]); });
  withFixedChannels(given, [&](const Channels channels, auto count) {
    constexpr int kQuadSymbols = kCellSide * count();
    for (int y = 0; y < height; ++y) {
      const uint32_t cells = map.cells[y / kCellSide];
      if (cells == 0) continue;
      if (y % kCellSide == 0 && (y == 0 || map.cells[y / kCellSide - 1] == 0)) {
        team.forArea(kTileSide + 2 * ContextRows::kMargin, 3, [&](int x, int row) { scratch.rows.sizes[row][x] = 0; });
      }
      findRowSymbols<count()>(team, channels, &detail.values[y * kTileSide], y, map.flagged(y),
                              static_cast<uint32_t>(overBase >> (y / kBlockSide * kBlocksAcross)));
      team.template compact<kQuadSymbols>(cells, scratch.symbols.data(), &next->packed);
      next += countBits(cells) * kQuadSymbols;
    }
  });
  return next;
}

}  // namespace rdv::screen
