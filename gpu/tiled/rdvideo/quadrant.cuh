#pragma once

#include <cstdint>

#include "codec/tiled/rdvideo/format.h"
#include "gpu/runtime/warp.cuh"
#include "gpu/tiled/square.cuh"

// In RDVideo's kernels a thread's square is a quadrant. Threads are in the format's order, so a scan over them gives
// each its place in the tile's data.
namespace rdv::rdvideo {

inline constexpr int kSamples = tiled::kSquareWords;

using Quadrant = tiled::Square;

class QuadrantPlace {
 public:
  __device__ explicit QuadrantPlace(const Tile& tile)
      : stored_(column() * kBlockSide < tile.width && row() * kBlockSide < tile.height),
        block_(row() * blocksAcross(tile) + column()) {}

  // Whether the block touches the picture.
  [[nodiscard]] __device__ bool stored() const { return stored_; }
  [[nodiscard]] __device__ int block() const { return block_; }

  [[nodiscard]] static __device__ int quadrant() { return static_cast<int>(threadIdx.x) % kQuadrants; }
  [[nodiscard]] static __device__ int column() { return static_cast<int>(threadIdx.x) / kQuadrants % kBlocksAcross; }
  [[nodiscard]] static __device__ int row() { return static_cast<int>(threadIdx.x) / kQuadrants / kBlocksAcross; }

 private:
  bool stored_;
  int block_;
};

// What the encoder's and the decoder's codec classes share.
struct Quadrants {
  static constexpr bool kHasDeltas = true;
  using StillTile = rdvideo::StillTile;

  static __device__ tiled::SquarePlace placeOf(const PlaneGeometry& plane, const Tile& tile) {
    const int quadrant = QuadrantPlace::quadrant();
    return {plane, tile, 2 * QuadrantPlace::column() + quadrant % 2, 2 * QuadrantPlace::row() + quadrant / 2};
  }
};

// The bytes of a quadrant's distances, a row in each word. A multiplication gathers or scatters a row's four bits.
using ByteRows = std::array<uint32_t, kQuadrantSide>;
inline constexpr uint32_t kLowBits = 0x01010101;

__device__ __forceinline__ uint32_t gatherBitPlane(const ByteRows& rows, int bit) {
  uint32_t plane = 0;
#pragma unroll
  for (int y = 0; y < kQuadrantSide; ++y) plane |= (rows[y] >> bit & kLowBits) * 0x10204080 >> 28 << (4 * y);
  return plane;
}

__device__ __forceinline__ void scatterBitPlane(uint32_t plane, int bit, ByteRows& rows) {
#pragma unroll
  for (int y = 0; y < kQuadrantSide; ++y) rows[y] |= ((plane >> (4 * y) & 15) * 0x00204081 & kLowBits) << bit;
}

}  // namespace rdv::rdvideo
