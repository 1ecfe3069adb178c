#pragma once

#include "tests/reference/symbols.h"

// Reads the two kinds of `screen` segment (docs/format/screen-segments.md). The reference decoder calls these functions
// with a segment's bytes, and the stream generator with symbols that it makes up.
namespace rdv::reference {

// Appends the block copies of the next block copy segment to the frame.
void readCopySegment(Symbols& in, const State& state, Frame& frame);

// Fills in the segment's tiles. The frame must already have all its block copies.
void readTileSegment(Symbols& in, const State& state, const TileSegment& segment, Frame& frame);

}  // namespace rdv::reference
