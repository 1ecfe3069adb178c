#pragma once

#include "codec/screen/encode/scratch.h"

// Grows a match at one word into the rectangle that saves the most, for copy_search.h. Going down from the word, each
// row's span is the run of matching words around its column, cut to the span of the row above. So every height has one
// widest rectangle, and the best of those wins. Each team finds the spans in its own way, with the same result.
namespace rdv::screen {

// Gives access to the wrong words that no block copy covers yet.
struct OpenWords {
  const TileMasks* masks;
  int tilesX;

  // Calls visit(masks, row in the tile, the tile's first column, bits of the span) for each tile that a span crosses.
  template <class Visit>
  RDV_PORTABLE void forRow(int y, int left, int right, const Visit& visit) const {
    const TileMasks* strip = masks + y / kTileSide * tilesX;
    for (int x = left & -kTileSide; x < right; x += kTileSide) {
      visit(strip[x / kTileSide], y % kTileSide, x, bitRange(max(left - x, 0), min(right - x, kTileSide)));
    }
  }

  // Returns what covering a span would save, in units of about two bits. A wrong word counts 1, and a costly one 4.
  [[nodiscard]] RDV_PORTABLE int gain(int y, int left, int right) const {
    int sum = 0;
    forRow(y, left, right, [&](const TileMasks& tile, int row, int, uint64_t bits) {
      bits &= ~tile.covered[row];
      sum += countBits(tile.wrong[row] & bits) + 3 * countBits(tile.costly[row] & bits);
    });
    return sum;
  }
};

// The word at (x, y) equals its source. The rectangle starts in that row, stays within the columns from `left` to
// before `right`, and has at most `rows` rows.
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

// The rectangle with the greatest gain. Among equals it is the one with the fewest rows.
struct Growth {
  int gain;
  int left;
  int right;
  int height;
};

// Picks the best height, given the spans of `rows` rows in the team's scratch. The gain can only rise while the span
// stays the same, so it is added up only at the last row of each span.
template <class Team>
RDV_PORTABLE Growth bestHeight(const Team& team, const GrowthQuery& query, int rows) {
  const auto& search = team.shared->search;
  const auto rowGain = [&](const Growth& of, int row) { return query.open.gain(query.y + row, of.left, of.right); };
  const auto isLastOfSpan = [&](int row) {
    return row + 1 == rows || search.left[row] != search.left[row + 1] || search.right[row] != search.right[row + 1];
  };
  Growth best{};
  for (uint64_t ends = team.ballot(rows, isLastOfSpan); ends != 0; ends &= ends - 1) {
    const int last = lowestBit(ends);
    Growth growth{0, search.left[last], search.right[last], last + 1};
    growth.gain = static_cast<int>(team.reduceSum(growth.height, [&](int row) { return rowGain(growth, row); }));
    if (growth.gain > best.gain) best = growth;
  }
  if (best.gain != 0)
    best.height = 1 + highestBit(team.ballot(best.height, [&](int row) { return rowGain(best, row) != 0; }));
  return best;
}

// The scalar version of a team's `grow`.
template <class Team>
Growth growByRows(const Team& team, const GrowthQuery& query) {
  auto& search = team.shared->search;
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
