#pragma once

#include <span>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/decode/plane_symbols.h"

// Paints the photo words of many tiles at once, for the CPU decoder. A word waits for its left neighbour, so each lane
// of a SIMD vector takes another tile. The result is that of paintWords in tile_painter.h.
namespace rdv::screen {

// A call takes as long for one tile as for kPaintedLanes, and pays from kMinPaintedLanes on.
inline constexpr size_t kPaintedLanes = 16;
inline constexpr size_t kMinPaintedLanes = 5;

// Returns whether lanes can paint the tile, and whether it has enough coded words to be worth it.
bool suitsLanePainter(const PlaneSymbolBuffer& symbols, int tile);

// Rebuilds the coded words of at most kPaintedLanes such tiles, whose bases are in place.
using LanePainter = void (*)(const PlaneStore& store, const FrameRules& rules, const PlaneSymbolBuffer& symbols,
                             std::span<const int> tiles);

// Returns null if this processor lacks the instructions.
LanePainter findLanePainter();

}  // namespace rdv::screen
