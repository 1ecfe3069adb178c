#pragma once

#include <cstdint>
#include <vector>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/format/syntax_frame.h"

namespace rdv::screen {

struct ColourCacheUpdate {
  uint32_t slot;
  uint32_t word;
};

// Rebuilds the coded words of a tile whose bases are in place, and lists what the followers learn from it.
// `covered` is null if no rectangle touches the tile.
void paintWords(const PlaneStore& store, const Channels& channels, const Area& tile, const TileMap& map,
                const TileMask* covered, const TileDetail& detail, const uint32_t* followers,
                std::vector<ColourCacheUpdate>& lessons);

// With a uniform map, `tile` may span several.
void paintBases(const PlaneStore& store, const Area& tile, const TileMap& map);

}  // namespace rdv::screen
