#pragma once

#include <array>
#include <cstdint>

#include "codec/common/tiles.h"

// In the kernels of the tiled codecs a CUDA block has a tile, and each thread a square of 4x4 words in its registers.
namespace rdv::tiled {

inline constexpr int kSquareSide = 4;
inline constexpr int kSquareWords = kSquareSide * kSquareSide;
inline constexpr int kSquaresAcross = kTileSide / kSquareSide;
inline constexpr int kTileThreads = kSquaresAcross * kSquaresAcross;

using Square = std::array<uint32_t, kSquareWords>;

// The bits in which some word differs from `first`.
__device__ __forceinline__ uint32_t varyingBits(const Square& words, uint32_t first) {
  uint32_t varying = 0;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) varying |= words[i] ^ first;
  return varying;
}

__device__ __forceinline__ Square samplesOf(const Component& component, const Square& words) {
  Square samples;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) samples[i] = component.of(words[i]);
  return samples;
}

class SquarePlace {
 public:
  __device__ SquarePlace(const PlaneGeometry& plane, const Tile& tile, int column, int row)
      : plane_(plane), x_(tile.x + column * kSquareSide), y_(tile.y + row * kSquareSide) {}

  // In the tile.
  [[nodiscard]] __device__ int left() const { return x_ % kTileSide; }
  [[nodiscard]] __device__ int top() const { return y_ % kTileSide; }

  // A bit for each word that lies in the picture.
  [[nodiscard]] __device__ uint32_t inside() const {
    const int columns = max(min(plane_.width - x_, kSquareSide), 0);
    const int rows = max(min(plane_.height - y_, kSquareSide), 0);
    return ((1U << columns) - 1) * 0x1111 & ((1U << (rows * kSquareSide)) - 1);
  }

  // Beyond the picture, the nearest word repeats.
  [[nodiscard]] __device__ __forceinline__ Square load(const uint8_t* picture) const {
    Square words;
    const int wordBytes = plane_.layout.wordBytes;
    const int x = min(x_, (plane_.width - 1) & -kSquareSide);
#pragma unroll
    for (int y = 0; y < kSquareSide; ++y) {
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
    if (x_ + kSquareSide > plane_.width) repeatLastColumn(words, plane_.width - x, x != x_);
    return words;
  }

  // May write into the padding of rows.
  __device__ __forceinline__ void store(const Square& words, uint8_t* picture) const {
    const int wordBytes = plane_.layout.wordBytes;
#pragma unroll
    for (int y = 0; y < kSquareSide; ++y) {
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

  static __device__ __forceinline__ void repeatLastColumn(Square& words, int columns, bool everywhere) {
#pragma unroll
    for (int i = 0; i < kSquareWords; ++i) {
      if (i % 4 != 0 && i % 4 >= columns) words[i] = words[i - 1];
    }
#pragma unroll
    for (int i = 0; i < kSquareWords; ++i) {
      if (everywhere) words[i] = words[i | 3];
    }
  }

  const PlaneGeometry& plane_;
  int x_;
  int y_;
};

// A base for the codecs whose threads have their squares in that order.
struct InRasterOrder {
  static __device__ SquarePlace placeOf(const PlaneGeometry& plane, const Tile& tile) {
    const auto thread = static_cast<int>(threadIdx.x);
    return {plane, tile, thread % kSquaresAcross, thread / kSquaresAcross};
  }
};

}  // namespace rdv::tiled
