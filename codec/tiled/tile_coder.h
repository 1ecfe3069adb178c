#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "codec/codec.h"
#include "codec/common/damage.h"
#include "codec/tiled/packet.h"

// A tiled codec on the CPU is its work on one tile. The encoder and the decoder around that are shared.
namespace rdv::tiled {

using Rows = TileRows<const uint8_t>;
using Data = std::span<const uint8_t>;

// What a codec counts in a tile, before the frame's live components are known.
using TileCost = std::array<uint16_t, kMaxComponents>;

// Each codec has a tuned one and its plain twin. Data is followed by kTileSlack bytes of no meaning.
struct TileCoder {
  // `before` is the same tile of the frame before for a delta, and null for a key frame.
  TileCost (*measure)(const TileShape& shape, Rows rows, Rows before);
  uint32_t (*bytes)(const TileShape& shape, TileCost cost, bool delta);
  void (*write)(const TileShape& shape, Rows rows, Rows before, uint8_t* out);
  // For a delta, `rows` holds the frame before.
  Damage (*paint)(const TileShape& shape, Data data, bool delta, TileRows<uint8_t> rows);
  // Writes the delta of a tile that did not change, and returns its length. Null for a codec without deltas.
  size_t (*writeStill)(const TileShape& shape, uint8_t* out) = nullptr;

  [[nodiscard]] bool hasDeltas() const { return writeStill != nullptr; }
};

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings, const TileCoder& coder);
std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings, const TileCoder& coder);

// For the plain twins.
inline uint32_t wordAt(const TileShape& shape, Rows rows, int x, int y) {
  return loadLittle(rows.row(y) + ptrdiff_t{x} * shape.layout.wordBytes, shape.layout.wordBytes);
}
inline void setWord(const TileShape& shape, TileRows<uint8_t> rows, int x, int y, uint32_t word) {
  storeLittle(rows.row(y) + ptrdiff_t{x} * shape.layout.wordBytes, shape.layout.wordBytes, word);
}

}  // namespace rdv::tiled
