#pragma once

#include <SDL.h>

namespace rdv::player {

// How many times 96 dots an inch the user has set an X11 desktop to; 1 for a window of any other system, which scales
// its units instead.
double x11Density(SDL_Window* window);

}  // namespace rdv::player
