#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace rdv {

inline constexpr size_t kCacheLine = 64;

// Into a CPU's second cache. Any address will do.
inline void prefetch(const void* at) { __builtin_prefetch(at, 0, 2); }

// Memory gives rows of this many tiles up to three times as fast as it gives the same tiles one by one.
inline constexpr int kStreamedTiles = 8;

inline void prefetchRows(const uint8_t* first, ptrdiff_t stride, size_t bytes, int rows) {
  for (int y = 0; y < rows; ++y) {
    for (size_t x = 0; x < bytes; x += kCacheLine) prefetch(first + y * stride + x);
  }
}

// For rows that are in no cache.
inline void streamRows(uint8_t* to, ptrdiff_t toStride, const uint8_t* from, ptrdiff_t fromStride, size_t bytes,
                       int rows) {
  for (int y = 0; y < rows; ++y, to += toStride, from += fromStride) {
    if (y + 1 < rows) {
      prefetchRows(to + toStride, 0, bytes, 1);
      prefetchRows(from + fromStride, 0, bytes, 1);
    }
    std::memcpy(to, from, bytes);
  }
}

}  // namespace rdv
