#pragma once

#include <cstdint>

#include "codec/rdvideo/format.h"
#include "gpu/warp.cuh"

// In RDVideo's kernels a CUDA block has a tile, and each thread one quadrant of 4x4 words in its registers.
// Threads are in the format's order, so a scan over them gives each its place in the packet.
namespace rdv::rdvideo {

inline constexpr int kTileThreads = kTileBlocks * kQuadrants;
inline constexpr int kSamples = kQuadrantSide * kQuadrantSide;

using Quadrant = std::array<uint32_t, kSamples>;

class QuadrantPlace {
 public:
  __device__ QuadrantPlace(const PlaneGeometry& plane, const Tile& tile) : plane_(plane) {
    const int column = static_cast<int>(threadIdx.x) / kQuadrants % kBlocksAcross;
    const int row = static_cast<int>(threadIdx.x) / kQuadrants / kBlocksAcross;
    stored_ = column * kBlockSide < tile.width && row * kBlockSide < tile.height;
    block_ = row * divideUp(tile.width, kBlockSide) + column;
    x_ = tile.x + column * kBlockSide + quadrant() % 2 * kQuadrantSide;
    y_ = tile.y + row * kBlockSide + quadrant() / 2 * kQuadrantSide;
  }

  // Whether the block touches the picture.
  [[nodiscard]] __device__ bool stored() const { return stored_; }
  [[nodiscard]] __device__ int block() const { return block_; }
  [[nodiscard]] static __device__ int quadrant() { return static_cast<int>(threadIdx.x) % kQuadrants; }

  // Beyond the picture, the nearest word repeats.
  [[nodiscard]] __device__ __forceinline__ Quadrant load(const uint8_t* picture) const {
    Quadrant words;
    const int wordBytes = plane_.layout.wordBytes;
    const int x = min(x_, (plane_.width - 1) & -kQuadrantSide);
#pragma unroll
    for (int y = 0; y < kQuadrantSide; ++y) {
      const uint8_t* at = picture + offsetOf(x, min(y_ + y, plane_.height - 1));
      uint4 row;
      if (wordBytes == 4) {
        row = *reinterpret_cast<const uint4*>(at);
      } else if (wordBytes == 2) {
        const ushort4 narrow = *reinterpret_cast<const ushort4*>(at);
        row = {narrow.x, narrow.y, narrow.z, narrow.w};
      } else {
        const uchar4 narrow = *reinterpret_cast<const uchar4*>(at);
        row = {narrow.x, narrow.y, narrow.z, narrow.w};
      }
      words[4 * y] = row.x, words[4 * y + 1] = row.y, words[4 * y + 2] = row.z, words[4 * y + 3] = row.w;
    }
    if (x_ + kQuadrantSide > plane_.width) repeatLastColumn(words, plane_.width - x, x != x_);
    return words;
  }

  // May write into the padding of rows.
  __device__ __forceinline__ void store(const Quadrant& words, uint8_t* picture) const {
    const int wordBytes = plane_.layout.wordBytes;
#pragma unroll
    for (int y = 0; y < kQuadrantSide; ++y) {
      if (y_ + y >= plane_.height) break;
      uint8_t* at = picture + offsetOf(x_, y_ + y);
      const uint4 row{words[4 * y], words[4 * y + 1], words[4 * y + 2], words[4 * y + 3]};
      if (wordBytes == 4) {
        *reinterpret_cast<uint4*>(at) = row;
      } else if (wordBytes == 2) {
        *reinterpret_cast<uint2*>(at) = {row.x | row.y << 16, row.z | row.w << 16};
      } else {
        *reinterpret_cast<uint32_t*>(at) = row.x | row.y << 8 | row.z << 16 | row.w << 24;
      }
    }
  }

 private:
  [[nodiscard]] __device__ size_t offsetOf(int x, int y) const {
    return plane_.offset + static_cast<size_t>(y) * plane_.stride + static_cast<size_t>(x) * plane_.layout.wordBytes;
  }

  static __device__ __forceinline__ void repeatLastColumn(Quadrant& words, int columns, bool everywhere) {
#pragma unroll
    for (int i = 0; i < kSamples; ++i) {
      if (i % 4 != 0 && i % 4 >= columns) words[i] = words[i - 1];
    }
#pragma unroll
    for (int i = 0; i < kSamples; ++i) {
      if (everywhere) words[i] = words[i | 3];
    }
  }

  const PlaneGeometry& plane_;
  bool stored_;
  int block_;
  int x_;
  int y_;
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
