#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/common/tiles.h"

// The two loops of a survey that read every pixel.
namespace rdv {

struct TileScanner {
  // Compares up to 32 tiles that lie side by side, `rowBytes` wide in all. Bit i of `which` asks for tile i;
  // bit i of the result says that it differs.
  uint32_t (*differences)(TileRows<const uint8_t> a, TileRows<const uint8_t> b, int height, size_t rowBytes,
                          size_t tileBytes, uint32_t which);
  BitUsage (*spread)(TileRows<const uint8_t> rows, const Tile& tile, int wordBytes);
};

TileScanner tileScanner(bool scalar);

}  // namespace rdv
