#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// Software prefetching for the CPU codecs. A tile's rows are short and far apart, which hardware prefetches poorly.
namespace rdv {

inline constexpr size_t kCacheLine = 64;  // in bytes

// Prefetches into the L2 cache. The address need not be valid.
inline void prefetch(const void* at) {
  __builtin_prefetch(at, 0, 2);
  // GCC would otherwise find that a function which only prefetches has no effect, and drop its calls.
  asm volatile("");
}

// Reading this many neighbouring tiles row by row is up to three times as fast as reading them tile by tile.
inline constexpr int kStreamedTiles = 8;

inline void prefetchRows(const uint8_t* first, ptrdiff_t stride, size_t bytes, int rows) {
  for (int y = 0; y < rows; ++y) {
    for (size_t x = 0; x < bytes; x += kCacheLine) prefetch(first + y * stride + x);
  }
}

// Copies rows that are unlikely to be in any cache. It prefetches the next row of both sides while it copies one.
inline void copyRowsWithPrefetch(uint8_t* to, ptrdiff_t toStride, const uint8_t* from, ptrdiff_t fromStride,
                                 size_t bytes, int rows) {
  for (int y = 0; y < rows; ++y, to += toStride, from += fromStride) {
    if (y + 1 < rows) {
      prefetchRows(to + toStride, 0, bytes, 1);
      prefetchRows(from + fromStride, 0, bytes, 1);
    }
    std::memcpy(to, from, bytes);
  }
}

}  // namespace rdv
