#pragma once

#include <cstdint>

#include "codec/rdvideo/units.h"

// The work on one tile's pixels, as a tuned routine and as its plain twin.
namespace rdv::rdvideo {

struct TileCoder {
  using Rows = TileRows<const uint8_t>;

  // In both, `before` is the same tile of the frame before for a D-frame, and null for an I-frame.
  TileCost (*measure)(const TileShape& shape, Rows rows, Rows before);
  void (*write)(const TileShape& shape, Rows rows, Rows before, uint8_t* out);
  // For a D-frame, `rows` holds the frame before.
  void (*paint)(const TileShape& shape, const TileUnits& units, const uint8_t* bitPlanes, bool delta,
                TileRows<uint8_t> rows);
};

TileCoder plainTileCoder();
TileCoder tunedTileCoder();

}  // namespace rdv::rdvideo
