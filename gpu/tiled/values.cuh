#pragma once

#include <cstdint>

#include "gpu/runtime/warp.cuh"
#include "gpu/tiled/tile_bytes.cuh"

// Compacts some of a tile's words into values, in raster order, and spreads them again. Threads are in raster order
// too, and mark their words with a bit each.
namespace rdv::tiled {

// How many marked words come before each of the thread's rows, and how many there are.
struct Ranks {
  std::array<uint32_t, kSquareSide> first;
  uint32_t total;

  // Of the word, whether it is marked or not.
  [[nodiscard]] __device__ uint32_t of(uint32_t marks, int word) const {
    return first[word / kSquareSide] + __popc(marks >> (word & -kSquareSide) & ((1U << word % kSquareSide) - 1));
  }
};

// Half a warp has four rows, whose counts it scans at once as the bytes of a word. The whole block calls this, with a
// barrier before it does so again.
__device__ __forceinline__ Ranks rankMarks(uint32_t marks) {
  __shared__ uint32_t ofStrips[kSquaresAcross];
  const int column = static_cast<int>(threadIdx.x) % kSquaresAcross;
  const int strip = static_cast<int>(threadIdx.x) / kSquaresAcross;
  const uint32_t own =
      __popc(marks & 0xF) | __popc(marks & 0xF0) << 8 | __popc(marks & 0xF00) << 16 | __popc(marks & 0xF000) << 24;
  uint32_t upTo = own;
#pragma unroll
  for (int step = 1; step < kSquaresAcross; step *= 2) {
    const uint32_t earlier = __shfl_up_sync(gpu::kAllLanes, upTo, step, kSquaresAcross);
    if (column >= step) upTo += earlier;
  }
  const uint32_t ofRows = __shfl_sync(gpu::kAllLanes, upTo, kSquaresAcross - 1, kSquaresAcross);
  if (column == 0) ofStrips[strip] = __vsadu4(ofRows, 0);
  __syncthreads();
  // Those of the strips above in the low half, and all in the high.
  const uint32_t sums = gpu::laneSum<kSquaresAcross>(ofStrips[column] * (column < strip ? 0x10001 : 0x10000));
  Ranks ranks{.total = sums >> 16};
  uint32_t above = sums & 0xFFFF;
#pragma unroll
  for (int y = 0; y < kSquareSide; ++y) {
    ranks.first[y] = above + ((upTo - own) >> (8 * y) & 0xFF);
    above += ofRows >> (8 * y) & 0xFF;
  }
  return ranks;
}

// As rankMarks(place.inside()), without a scan.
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
