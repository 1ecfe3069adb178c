#pragma once

#include <cstdint>

#include "codec/screen/decode/plane_store.h"

// Paints the bases of a tile for the CPU decoder. Rows that already exist are shared (plane_store.h). Those are the
// rows that have only moved up or down, as in a scrolled page, and flat rows that equal the one above.
namespace rdv::screen {

// Returns a bit for each row of the tile that cannot be shared, which includes all with coded or covered words.
// `covered` is null if no block copy touches the tile.
uint64_t findNewRows(const Region& tile, const TileMap& map, const TileMask* covered);

// Fetches the rows from which most of the tile will be painted, if it has moved little.
void prefetchBases(const PlaneStore& store, const Region& tile, const TileMap& map);

// Fills the tile's list of rows in kThisFrame. The `newRows` take their numbers from `freeRows`, and get their bases.
void paintBases(const PlaneStore& store, const Region& tile, const TileMap& map, uint64_t newRows,
                const uint32_t* freeRows);

}  // namespace rdv::screen
