#pragma once

#include <cstdint>

#include "codec/tiled/packet.h"

// The diff-index codec is conditional replenishment by word. A key frame stores every word of a tile. A delta stores
// the index, a bitmap of the words that changed, and then only those words. These are the rules of
// docs/format/diff-index.md, for the CPU and for kernels.
namespace rdv::diff_index {

constexpr int indexRowBytes(const Tile& tile) { return divideUp(tile.width, 8); }
constexpr int indexBytes(const Tile& tile) { return indexRowBytes(tile) * tile.height; }

constexpr uint32_t keyBytes(const tiled::TileShape& shape) { return shape.words() * tiled::ValueRules(shape).bytes; }
constexpr uint32_t deltaBytes(const tiled::TileShape& shape, uint32_t changedWords) {
  return indexBytes(shape.tile) + changedWords * tiled::ValueRules(shape).bytes;
}

// Gives the bytes of the delta of a tile that did not change, which is an index of zeros.
struct UnchangedDelta {
  int bytes;

  constexpr explicit UnchangedDelta(const tiled::TileShape& shape) : bytes(indexBytes(shape.tile)) {}
  [[nodiscard]] static constexpr uint8_t byteAt(int /*index*/) { return 0; }
};

}  // namespace rdv::diff_index
