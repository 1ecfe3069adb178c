#pragma once

#include <array>
#include <cstdint>

#include "codec/screen/format/pixel_rules.h"
#include "codec/screen/format/rans.h"

// The contexts of photo residuals, as "Photo" in docs/format/screen-segments.md defines them. They have no branches, so
// that a loop over a row of words vectorises.
//
// The size of a residual is its magnitude, limited to 31. A word's sizes are kept in one integer, with a byte for each
// channel.
namespace rdv::screen {

inline constexpr int kMaxResidualSize = 31;
inline constexpr int kActivityLevels = 16;

// Returns how many residuals of the channel are their own tokens.
constexpr int directTokens(const Channel& channel) { return channel.bits > 8 ? kWide : kNarrow; }

// Returns how many low bits of a residual its size leaves out.
constexpr int sizeShift(const Channel& channel) { return max(static_cast<int>(channel.bits) - 10, 0); }

constexpr uint32_t residualSize(const Channel& channel, int residual) {
  return min(absolute(residual) >> sizeShift(channel), kMaxResidualSize);
}

// Returns the weighted sum of the sizes around word x, from its row and the two above. The weights add up to 8, so each
// channel's sum fits its byte and all four are added at once.
constexpr uint32_t sumNeighbourSizes(const uint32_t* row, const uint32_t* above, const uint32_t* twoAbove, int x) {
  return 2 * (row[x - 1] + above[x]) + above[x - 1] + above[x + 1] + row[x - 2] + twoAbove[x];
}

// Returns the group of contexts for channel c, given the word's size in the channel before.
constexpr int photoGroup(int c, uint32_t sizeBefore) {
  const auto size = static_cast<int>(sizeBefore);
  return c == 0 ? 0 : (c == 1 ? 1 : 5) + (size >= 1 ? 1 : 0) + (size >= 3 ? 1 : 0) + (size >= 7 ? 1 : 0);
}

// `overBase` is 0 or 1. `sum` is the channel's byte of sumNeighbourSizes, which this quantises in steps of half an
// octave.
RDV_PORTABLE int photoContext(int group, int overBase, uint32_t sum) {
  const int activity = max(halfOctaves(sum), min(static_cast<int>(sum), 1));
  return (group * 2 + overBase) * kActivityLevels + activity;
}

}  // namespace rdv::screen
