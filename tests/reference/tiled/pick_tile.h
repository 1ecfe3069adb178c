#pragma once

#include "tests/reference/generate/random.h"
#include "tests/reference/tiled/tile.h"

// The part of the tiled codecs' stream generator that invents the data of single tiles.
namespace rdv::reference::tiled {

// Returns random valid data for one tile.
std::vector<uint8_t> pickTile(Codec codec, const TileContext& tile, Random& random);

// Returns a random number of up to 16 bits. Both ends of the range are common, since sums wrap there.
int pickSample(int bits, Random& random);

}  // namespace rdv::reference::tiled
