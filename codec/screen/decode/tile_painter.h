#pragma once

#include <cstdint>
#include <vector>

#include "codec/screen/decode/colour_cache.h"
#include "codec/screen/decode/plane_store.h"
#include "codec/screen/format/syntax_frame.h"

// Paints the coded words of a tile for the CPU decoder, as "Painting" in docs/format/screen.md says.
namespace rdv::screen {

// Rebuilds the coded words of a tile whose bases are in place, and appends its literals to `cacheUpdates`. `covered` is
// null if no block copy touches the tile.
void paintWords(const PlaneStore& store, const Channels& channels, int tile, const TileMap& map,
                const TileMask* covered, const TileDetail& detail, const uint32_t* colourCache,
                std::vector<ColourCacheUpdate>& cacheUpdates);

}  // namespace rdv::screen
