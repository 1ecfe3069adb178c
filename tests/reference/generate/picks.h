#pragma once

#include "tests/reference/generate/dice.h"
#include "tests/reference/generate/generator.h"

namespace rdv::reference {

// That of a changed plane, as yet without rectangles and lengths.
Header pickHeader(Dice& dice, const State& state, bool key, Extreme extreme);

// For the state after beginFrame().
std::vector<Rectangle> pickRectangles(Dice& dice, const State& state, Extreme extreme);

}  // namespace rdv::reference
