#pragma once

#include <array>
#include <cstdint>

#include "codec/common/tiles.h"

// How the kernels of the tiled codecs divide a tile. One CUDA block of 256 threads has the tile, and each thread holds
// a square of 4x4 words in its registers, in raster order and widened to 32 bits.
namespace rdv::tiled {

inline constexpr int kSquareSide = 4;
inline constexpr int kSquareWords = kSquareSide * kSquareSide;
inline constexpr int kSquaresAcross = kTileSide / kSquareSide;
inline constexpr int kTileThreads = kSquaresAcross * kSquaresAcross;

using Square = std::array<uint32_t, kSquareWords>;

// Returns the bits in which any word differs from `first`.
__device__ __forceinline__ uint32_t varyingBits(const Square& words, uint32_t first) {
  uint32_t varying = 0;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) varying |= words[i] ^ first;
  return varying;
}

__device__ __forceinline__ Square componentSamples(const Component& component, const Square& words) {
  Square samples;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) samples[i] = component.of(words[i]);
  return samples;
}

// The position of a thread's square. It loads and stores the square in pictures of the standard arrangement.
class SquarePlace {
 public:
  __device__ SquarePlace(const PlaneGeometry& plane, const Tile& tile, int column, int row)
      : plane_(plane), x_(tile.x + column * kSquareSide), y_(tile.y + row * kSquareSide) {}

  // These count words from the tile's corner.
  [[nodiscard]] __device__ int left() const { return x_ % kTileSide; }
  [[nodiscard]] __device__ int top() const { return y_ % kTileSide; }

  // Returns a mask with a bit for each of the 16 words that lies in the picture.
  [[nodiscard]] __device__ uint32_t inside() const {
    const int columns = max(min(plane_.width - x_, kSquareSide), 0);
    const int rows = max(min(plane_.height - y_, kSquareSide), 0);
    // The multiplication repeats the mask of one row in all four.
    return ((1U << columns) - 1) * 0x1111 & ((1U << (rows * kSquareSide)) - 1);
  }

  // Beyond the picture, the nearest word is repeated.
  [[nodiscard]] __device__ __forceinline__ Square load(const uint8_t* picture) const {
    Square words;
    const int wordBytes = plane_.layout.wordBytes;
    const int x = min(x_, (plane_.width - 1) & -kSquareSide);
#pragma unroll
    for (int y = 0; y < kSquareSide; ++y) {
      const uint8_t* at = picture + byteOffset(x, min(y_ + y, plane_.height - 1));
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

  // This may write into the padding of rows.
  __device__ __forceinline__ void store(const Square& words, uint8_t* picture) const {
    const int wordBytes = plane_.layout.wordBytes;
#pragma unroll
    for (int y = 0; y < kSquareSide; ++y) {
      if (y_ + y >= plane_.height) break;
      uint8_t* at = picture + byteOffset(x_, y_ + y);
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
  [[nodiscard]] __device__ size_t byteOffset(int x, int y) const {
    return plane_.offset + static_cast<size_t>(y) * plane_.stride + static_cast<size_t>(x) * plane_.layout.wordBytes;
  }

  // Repeats the last of the first `columns` columns to the right, or into all four if the square is outside the
  // picture.
  static __device__ __forceinline__ void repeatLastColumn(Square& words, int columns, bool outside) {
#pragma unroll
    for (int i = 0; i < kSquareWords; ++i) {
      if (i % 4 != 0 && i % 4 >= columns) words[i] = words[i - 1];
    }
#pragma unroll
    for (int i = 0; i < kSquareWords; ++i) {
      if (outside) words[i] = words[i | 3];
    }
  }

  const PlaneGeometry& plane_;
  int x_;
  int y_;
};

// A base class for the codecs whose threads hold their squares in raster order.
struct InRasterOrder {
  static __device__ SquarePlace placeOf(const PlaneGeometry& plane, const Tile& tile) {
    const auto thread = static_cast<int>(threadIdx.x);
    return {plane, tile, thread % kSquaresAcross, thread / kSquaresAcross};
  }
};

}  // namespace rdv::tiled
