#pragma once

#include <cstdint>

#include "codec/tiled/packet.h"

// The rules of docs/format/rle.md, for the CPU and for kernels.
namespace rdv::rle {

inline constexpr int kMaxRunRows = 4;

// `last` is the word before this one in the tile's raster order.
constexpr bool startsRun(int x, int y, uint32_t word, uint32_t last) {
  return word != last || (x == 0 && y % kMaxRunRows == 0);
}

struct TileRules {
  uint32_t words;
  uint32_t valueBytes;

  constexpr explicit TileRules(const tiled::TileShape& shape)
      : words(shape.words()), valueBytes(tiled::ValueRules(shape).bytes) {}

  [[nodiscard]] constexpr uint32_t rawBytes() const { return words * valueBytes; }
  [[nodiscard]] constexpr bool takesRuns(uint32_t runs) const { return runs * (1 + valueBytes) < rawBytes(); }
  [[nodiscard]] constexpr uint32_t bytes(uint32_t runs) const {
    return takesRuns(runs) ? runs * (1 + valueBytes) : rawBytes();
  }
  // 0 for a length that no runs may have. None add up to a tile, so that is damage too.
  [[nodiscard]] constexpr uint32_t runsIn(uint32_t length) const {
    return length < rawBytes() && length % (1 + valueBytes) == 0 ? length / (1 + valueBytes) : 0;
  }
};

}  // namespace rdv::rle
