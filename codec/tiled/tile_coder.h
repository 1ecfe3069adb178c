#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/codec.h"
#include "codec/common/damage.h"
#include "codec/tiled/packet.h"

// What a tiled codec supplies on the CPU: the functions that measure, write and decode one tile. Everything around them
// is shared, in encoder.cpp and decoder.cpp.
namespace rdv::tiled {

using Rows = TileRows<const uint8_t>;
using CodedBytes = std::span<const uint8_t>;

// What a codec counts in a tile before the frame's live components are known, such as bytes for each component or the
// number of runs. Only that codec's `codedBytes` interprets it.
using TileCost = std::array<uint16_t, kMaxComponents>;

// `rows` is the tile's pixels. `before` is the same tile in the frame before for a delta, and null for a key frame.
// Both `out` and `data` must be followed by kTileSlack spare bytes.
struct TileCoder {
  TileCost (*measure)(const TileShape& shape, Rows rows, Rows before);
  // Returns the exact length of what `write` writes.
  uint32_t (*codedBytes)(const TileShape& shape, TileCost cost, bool delta);
  void (*write)(const TileShape& shape, Rows rows, Rows before, uint8_t* out);
  // Decodes in place: for a delta, `rows` holds the frame before.
  Damage (*decode)(const TileShape& shape, CodedBytes data, bool delta, TileRows<uint8_t> rows);
  // Writes the delta of a tile that did not change, and returns its length. It is null in a codec without deltas.
  size_t (*writeUnchanged)(const TileShape& shape, uint8_t* out) = nullptr;

  [[nodiscard]] bool hasDeltas() const { return writeUnchanged != nullptr; }
};

// The scalar coders read and write single words with these.
inline uint32_t wordAt(const TileShape& shape, Rows rows, int x, int y) {
  return loadLittle(rows.row(y) + ptrdiff_t{x} * shape.layout.wordBytes, shape.layout.wordBytes);
}
inline void setWord(const TileShape& shape, TileRows<uint8_t> rows, int x, int y, uint32_t word) {
  storeLittle(rows.row(y) + ptrdiff_t{x} * shape.layout.wordBytes, shape.layout.wordBytes, word);
}

}  // namespace rdv::tiled
