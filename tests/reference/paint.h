#pragma once

#include "tests/reference/state.h"

// The last step of the `screen` reference decoder: turning symbols into pixels (docs/format/screen.md, "Painting").
namespace rdv::reference {

// Paints the frame and updates the colour cache and the reference frames. The picture is then in `state.previous`.
void paint(const Frame& frame, State& state);

}  // namespace rdv::reference
