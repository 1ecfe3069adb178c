#pragma once

#include <cstdint>

#include "codec/tiled/packet.h"

// The rle codec is run-length coding of a tile's words in raster order. It has only key frames. A tile holds a byte for
// the length of each run and then the runs' values, or all values raw if that is no longer. These are the rules of
// docs/format/rle.md, for the CPU and for kernels.
namespace rdv::rle {

// Every fourth row starts a run, so that no run passes 256 words and its length fits a byte.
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
  [[nodiscard]] constexpr bool runsAreShorter(uint32_t runs) const { return runs * (1 + valueBytes) < rawBytes(); }
  [[nodiscard]] constexpr uint32_t bytes(uint32_t runs) const {
    return runsAreShorter(runs) ? runs * (1 + valueBytes) : rawBytes();
  }
  // Returns the number of runs in data of this length, or 0 if runs cannot have that length. Zero runs never add up to
  // a tile, so the caller's check of their sum reports the damage.
  [[nodiscard]] constexpr uint32_t runCount(uint32_t length) const {
    return length < rawBytes() && length % (1 + valueBytes) == 0 ? length / (1 + valueBytes) : 0;
  }
};

}  // namespace rdv::rle
