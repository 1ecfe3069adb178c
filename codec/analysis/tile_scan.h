#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/common/tiles.h"

// The two loops of FrameAnalyser that read every pixel, in a scalar and a SIMD version that give the same results.
namespace rdv {

struct TileScanner {
  // Compares up to 32 tiles that lie side by side in two pictures. Their rows have `rowBytes` in all, and those of a
  // whole tile have `tileBytes`. Bit i of `candidates` asks about tile i, and bit i of the result says that it differs.
  uint32_t (*findDifferingTiles)(TileRows<const uint8_t> a, TileRows<const uint8_t> b, int height, size_t rowBytes,
                                 size_t tileBytes, uint32_t candidates);
  BitUsage (*bitUsage)(TileRows<const uint8_t> rows, const Tile& tile, int wordBytes);
};

TileScanner tileScanner(bool scalar);

}  // namespace rdv
