#pragma once

#include "codec/screen/encode/scratch.h"

// Grows a match at one word into its best rectangle.
namespace rdv::screen {

// The words that rectangles could still save.
struct OpenWords {
  const TileMasks* masks;
  int tilesX;

  // Calls visit(masks, row, first word, the wanted bits) for each tile that the part of a row crosses.
  template <class Visit>
  RDV_PORTABLE void forRow(int y, int left, int right, const Visit& visit) const {
    const TileMasks* strip = masks + y / kTileSide * tilesX;
    for (int x = left & -kTileSide; x < right; x += kTileSide) {
      visit(strip[x / kTileSide], y % kTileSide, x, bitRange(greater(left - x, 0), lesser(right - x, kTileSide)));
    }
  }

  // In about half the bits that they would cost.
  [[nodiscard]] RDV_PORTABLE int worth(int y, int left, int right) const {
    int sum = 0;
    forRow(y, left, right, [&](const TileMasks& tile, int row, int, uint64_t bits) {
      bits &= ~tile.covered[row];
      sum += countBits(tile.wrong[row] & bits) + 3 * countBits(tile.costly[row] & bits);
    });
    return sum;
  }
};

// The word at (x, y) equals its source. The rectangle starts in that row and stays within the limits.
struct GrowthQuery {
  OpenWords open;
  const uint32_t* words;  // both at (x, y)
  const uint32_t* source;
  ptrdiff_t stride;
  ptrdiff_t sourceStride;
  int x;
  int y;
  int left;
  int right;
  int rows;
};

// The least height with the greatest gain, and how wide it can be.
struct Growth {
  int gain;
  int left;
  int right;
  int height;
};

// For `rows` rows whose ever narrower spans are in the team's scratch.
template <class Team>
RDV_PORTABLE Growth bestHeight(const Team& team, const GrowthQuery& query, int rows) {
  const auto& search = team.near->search;
  const uint64_t best = team.most(rows, [&](int last) {
    uint64_t gain = 0;
    for (int row = 0; row <= last; ++row)
      gain += query.open.worth(query.y + row, search.left[last], search.right[last]);
    return gain << 8 | static_cast<uint64_t>(0xFF - last);
  });
  const int last = 0xFF - static_cast<int>(best & 0xFF);
  return {static_cast<int>(best >> 8), search.left[last], search.right[last], last + 1};
}

template <class Team>
Growth growByRows(const Team& team, const GrowthQuery& query) {
  auto& search = team.near->search;
  int rows = 0;
  for (int left = query.left, right = query.right; rows < query.rows; ++rows) {
    const auto same = [&](int x) {
      return query.words[rows * query.stride + x - query.x] == query.source[rows * query.sourceStride + x - query.x];
    };
    if (!same(query.x)) break;
    int a = query.x;
    int b = query.x + 1;
    while (a > left && same(a - 1)) --a;
    while (b < right && same(b)) ++b;
    search.left[rows] = static_cast<int16_t>(left = a);
    search.right[rows] = static_cast<int16_t>(right = b);
  }
  return bestHeight(team, query, rows);
}

}  // namespace rdv::screen
