// Finds the scale of an X11 desktop, so that Window can enlarge the overlays on a dense screen.
#pragma once

#include <SDL.h>

namespace rdv::player {

// Returns the desktop's dots per inch divided by 96. Returns 1 for a window of any other system, since those scale
// their units instead.
double x11Density(SDL_Window* window);

}  // namespace rdv::player
