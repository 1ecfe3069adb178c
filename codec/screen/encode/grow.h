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
      visit(strip[x / kTileSide], y % kTileSide, x, bitRange(max(left - x, 0), min(right - x, kTileSide)));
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

// For `rows` rows whose ever narrower spans are in the team's scratch. The gain rises for as long as the span stays, so
// it is added up only where that narrows.
template <class Team>
RDV_PORTABLE Growth bestHeight(const Team& team, const GrowthQuery& query, int rows) {
  const auto& search = team.near->search;
  const auto worth = [&](const Growth& of, int row) { return query.open.worth(query.y + row, of.left, of.right); };
  const auto isLastOfSpan = [&](int row) {
    return row + 1 == rows || search.left[row] != search.left[row + 1] || search.right[row] != search.right[row + 1];
  };
  Growth best{};
  for (uint64_t ends = team.mask(rows, isLastOfSpan); ends != 0; ends &= ends - 1) {
    const int last = lowestBit(ends);
    Growth growth{0, search.left[last], search.right[last], last + 1};
    growth.gain = static_cast<int>(team.sum(growth.height, [&](int row) { return worth(growth, row); }));
    if (growth.gain > best.gain) best = growth;
  }
  if (best.gain != 0)
    best.height = 1 + highestBit(team.mask(best.height, [&](int row) { return worth(best, row) != 0; }));
  return best;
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
