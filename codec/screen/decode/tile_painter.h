#pragma once

#include <cstdint>
#include <vector>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/format/syntax_frame.h"

// Paints the bases and the coded words of a tile for the CPU decoder, as "Painting" in docs/format/screen.md says.
namespace rdv::screen {

// A literal's write to the context colour cache, which takes effect once the whole frame is painted.
struct ColourCacheUpdate {
  uint32_t cacheIndex;
  uint32_t word;
};

// Rebuilds the coded words of a tile whose bases are in place, and appends its literals to `cacheUpdates`. `covered` is
// null if no block copy touches the tile.
void paintWords(const PlaneStore& store, const Channels& channels, const Region& tile, const TileMap& map,
                const TileMask* covered, const TileDetail& detail, const uint32_t* colourCache,
                std::vector<ColourCacheUpdate>& cacheUpdates);

// If the map is uniform, `tile` may span several tiles with that same base.
void paintBases(const PlaneStore& store, const Region& tile, const TileMap& map);

}  // namespace rdv::screen
