#pragma once

#include <span>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/decode/plane_symbols.h"

// Resolves block copies for the CPU decoder. The covered words of each row of a tile are cut into runs that have one
// row of one tile as their source. The first word of a run is marked in TileWords::linkStarts, and its value is a link
// to that source.
//
// A copy within the frame may read words that are themselves covered, so such chains are shortened until every link
// leads to another frame or to uncovered words. This needs no picture, so it is done for many frames at once, and the
// tiles of a frame can then be copied in any order.
namespace rdv::screen {

// Fills the buffer's `touched`, `covered` and `waits`, and the links.
void linkCopies(const PlaneSize& size, std::span<const BlockCopy> copies, PlaneSymbolBuffer& buffer);

// Copies the tile's covered words that come from other frames, or those that come from its own.
void paintCovered(const PlaneStore& store, const PlaneSymbolBuffer& buffer, int tile, bool withinFrame);

}  // namespace rdv::screen
