#pragma once

#include "tests/reference/state.h"

namespace rdv::reference {

// screen.md, "Painting". Updates the followers and references, so the picture is `state.previous` afterwards.
void paint(const Frame& frame, State& state);

}  // namespace rdv::reference
