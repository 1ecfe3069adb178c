#pragma once

#include <cstdint>

#include "gpu/runtime/warp.cuh"
#include "gpu/tiled/tile_bytes.cuh"

// Stream compaction for diff-index and rle: it stores some of a tile's words as values in raster order, and loads them
// again. Threads hold their squares in raster order, and `marks` has a bit for each of a thread's 16 words that is
// stored. A word's rank is the number of marked words before it in the tile, and so the index of its value.
namespace rdv::tiled {

// The rank of the first word in each of the thread's four rows, and the number of marked words in the tile.
struct Ranks {
  std::array<uint32_t, kSquareSide> first;
  uint32_t total;

  // Returns the rank of one of the thread's words, whether it is marked or not.
  [[nodiscard]] __device__ uint32_t of(uint32_t marks, int word) const {
    return first[word / kSquareSide] + __popc(marks >> (word & -kSquareSide) & ((1U << word % kSquareSide) - 1));
  }
};

// Computes the ranks with a prefix sum. Half a warp holds a strip of four rows, and scans the counts of all four at
// once as the bytes of one word. The whole block calls this, and needs a barrier before it does so again.
__device__ __forceinline__ Ranks rankMarks(uint32_t marks) {
  __shared__ uint32_t stripTotals[kSquaresAcross];
  const int column = static_cast<int>(threadIdx.x) % kSquaresAcross;
  const int strip = static_cast<int>(threadIdx.x) / kSquaresAcross;
  const uint32_t own =
      __popc(marks & 0xF) | __popc(marks & 0xF0) << 8 | __popc(marks & 0xF00) << 16 | __popc(marks & 0xF000) << 24;
  uint32_t inclusive = own;
#pragma unroll
  for (int step = 1; step < kSquaresAcross; step *= 2) {
    const uint32_t earlier = __shfl_up_sync(gpu::kAllLanes, inclusive, step, kSquaresAcross);
    if (column >= step) inclusive += earlier;
  }
  const uint32_t rowTotals = __shfl_sync(gpu::kAllLanes, inclusive, kSquaresAcross - 1, kSquaresAcross);
  // The sum of absolute differences from 0 adds up the four bytes.
  if (column == 0) stripTotals[strip] = __vsadu4(rowTotals, 0);
  __syncthreads();
  // One sum gives the marks of the strips above in its low half, and those of all strips in its high half.
  const uint32_t sums = gpu::warpSum<kSquaresAcross>(stripTotals[column] * (column < strip ? 0x10001 : 0x10000));
  Ranks ranks{.total = sums >> 16};
  uint32_t above = sums & 0xFFFF;
#pragma unroll
  for (int y = 0; y < kSquareSide; ++y) {
    ranks.first[y] = above + ((inclusive - own) >> (8 * y) & 0xFF);
    above += rowTotals >> (8 * y) & 0xFF;
  }
  return ranks;
}

// Returns the ranks if all words in the picture are marked, which needs no prefix sum.
__device__ __forceinline__ Ranks rankAll(const Tile& tile, const SquarePlace& place) {
  Ranks ranks{.total = static_cast<uint32_t>(tile.width * tile.height)};
#pragma unroll
  for (int y = 0; y < kSquareSide; ++y) ranks.first[y] = (place.top() + y) * tile.width + place.left();
  return ranks;
}

__device__ __forceinline__ void storeValues(const ValueRules& rules, const Square& words, uint32_t marks,
                                            const Ranks& ranks, uint8_t* values) {
  if (marks == 0) return;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) {
    if ((marks >> i & 1) == 0) continue;
    uint8_t* at = values + ranks.of(marks, i) * rules.bytes;
    const uint32_t value = rules.valueOf(words[i]);
#pragma unroll
    for (int byte = 0; byte < 4; ++byte) {
      if (byte < rules.bytes) at[byte] = static_cast<uint8_t>(value >> (8 * byte));
    }
  }
}

// `valuesAt` is in bytes.
__device__ __forceinline__ uint32_t loadValue(const ValueRules& rules, const TileBytes& data, uint32_t valuesAt,
                                              uint32_t rank) {
  return rules.wordOf(static_cast<uint32_t>(data.window(8 * (valuesAt + rank * rules.bytes))));
}

__device__ __forceinline__ void loadValues(const ValueRules& rules, const TileBytes& data, uint32_t valuesAt,
                                           uint32_t marks, const Ranks& ranks, Square& words) {
  if (marks == 0) return;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) {
    if ((marks >> i & 1) != 0) words[i] = loadValue(rules, data, valuesAt, ranks.of(marks, i));
  }
}

}  // namespace rdv::tiled
