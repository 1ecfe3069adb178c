#pragma once

#include "tests/reference/generate/generator.h"
#include "tests/reference/generate/random.h"

// The choices that the `screen` stream generator makes for a plane before it invents any symbols.
namespace rdv::reference {

// Returns a random header for a changed plane. The caller fills in the number of block copies and the segment lengths.
Header pickHeader(Random& random, const State& state, bool key, Extreme extreme);

// Returns the plane's block copies. `state` must be as beginFrame() left it.
std::vector<BlockCopy> pickBlockCopies(Random& random, const State& state, Extreme extreme);

}  // namespace rdv::reference
