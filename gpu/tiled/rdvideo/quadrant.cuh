#pragma once

#include <cstdint>

#include "codec/tiled/rdvideo/format.h"
#include "gpu/runtime/warp.cuh"
#include "gpu/tiled/square.cuh"

// What rdvideo's encoding and decoding kernels share. A thread's square is one quadrant of an 8x8 block. The threads
// are in the order in which the format stores quadrants, so a prefix sum over them gives each its place in the data.
namespace rdv::rdvideo {

inline constexpr int kSamples = tiled::kSquareWords;

using Quadrant = tiled::Square;

class QuadrantPlace {
 public:
  __device__ explicit QuadrantPlace(const Tile& tile)
      : stored_(column() * kBlockSide < tile.width && row() * kBlockSide < tile.height),
        block_(row() * blocksAcross(tile) + column()) {}

  // Returns whether the 8x8 block touches the picture. Only such blocks are stored and numbered.
  [[nodiscard]] __device__ bool stored() const { return stored_; }
  [[nodiscard]] __device__ int block() const { return block_; }

  [[nodiscard]] static __device__ int quadrant() { return static_cast<int>(threadIdx.x) % kQuadrants; }
  [[nodiscard]] static __device__ int column() { return static_cast<int>(threadIdx.x) / kQuadrants % kBlocksAcross; }
  [[nodiscard]] static __device__ int row() { return static_cast<int>(threadIdx.x) / kQuadrants / kBlocksAcross; }

 private:
  bool stored_;
  int block_;
};

// The base of the `Codec` classes for encode.cuh and decode.cuh.
struct Quadrants {
  static constexpr bool kHasDeltas = true;
  using UnchangedDelta = rdvideo::UnchangedDelta;

  static __device__ tiled::SquarePlace placeOf(const PlaneGeometry& plane, const Tile& tile) {
    const int quadrant = QuadrantPlace::quadrant();
    return {plane, tile, 2 * QuadrantPlace::column() + quadrant % 2, 2 * QuadrantPlace::row() + quadrant / 2};
  }
};

// One byte of each of a quadrant's 16 distances, with a row in each word.
using ByteRows = std::array<uint32_t, kQuadrantSide>;
inline constexpr uint32_t kLowBits = 0x01010101;

// Returns bit `bit` of all 16 bytes. The multiplication moves bits 0, 8, 16 and 24 to bits 28 to 31.
__device__ __forceinline__ uint32_t gatherBitPlane(const ByteRows& rows, int bit) {
  uint32_t plane = 0;
#pragma unroll
  for (int y = 0; y < kQuadrantSide; ++y) plane |= (rows[y] >> bit & kLowBits) * 0x10204080 >> 28 << (4 * y);
  return plane;
}

// The inverse of gatherBitPlane. The multiplication moves bits 0 to 3 to bits 0, 8, 16 and 24.
__device__ __forceinline__ void scatterBitPlane(uint32_t plane, int bit, ByteRows& rows) {
#pragma unroll
  for (int y = 0; y < kQuadrantSide; ++y) rows[y] |= ((plane >> (4 * y) & 15) * 0x00204081 & kLowBits) << bit;
}

}  // namespace rdv::rdvideo
