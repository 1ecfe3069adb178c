#pragma once

#include "tests/reference/symbols.h"

namespace rdv::reference {

// Appends the next rectangle segment's rectangles to the frame.
void readRectangleSegment(Symbols& in, const State& state, Frame& frame);

// Fills in the segment's tiles. The frame must have all its rectangles.
void readTileSegment(Symbols& in, const State& state, const TileSegment& segment, Frame& frame);

}  // namespace rdv::reference
