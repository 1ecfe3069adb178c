// Draws the recorded clicks and keys over the picture.
#pragma once

#include "player/window/pen.h"
#include "stream/events/input_history.h"

namespace rdv::player {

// The rings follow the picture through the view, but keep their size. The keys show above the row `bottom`.
void drawInput(Pen& pen, const InputOverlay& input, const View& view, int bottom);

}  // namespace rdv::player
