#pragma once

#include "tests/reference/generate/dice.h"
#include "tests/reference/tiled/tile.h"

namespace rdv::reference::tiled {

// Makes up valid data for one tile.
std::vector<uint8_t> pickTile(Codec codec, const TileSite& tile, Dice& dice);

// A number of up to 16 bits. Both ends of the range are common, since sums wrap there.
int pickSample(int bits, Dice& dice);

}  // namespace rdv::reference::tiled
