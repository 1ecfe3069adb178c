#include "player/window/x11_density.h"

#include <SDL_syswm.h>

#include <algorithm>

namespace rdv::player {

// The user's Xft.dpi setting comes first. SDL knows only the monitor's physical size, which many report wrongly.
double x11Density(SDL_Window* window) {
  constexpr double kOrdinaryDpi = 96;
  constexpr double kMillimetresPerInch = 25.4;
  SDL_SysWMinfo system{};
  SDL_VERSION(&system.version);
  if (SDL_GetWindowWMInfo(window, &system) == SDL_FALSE || system.subsystem != SDL_SYSWM_X11) return 1;
  Display* display = system.info.x11.display;
  if (const char* dpi = XGetDefault(display, "Xft", "dpi")) return SDL_atof(dpi) / kOrdinaryDpi;
  const int screen = XDefaultScreen(display);
  return XDisplayHeight(display, screen) * kMillimetresPerInch / std::max(XDisplayHeightMM(display, screen), 1) /
         kOrdinaryDpi;
}

}  // namespace rdv::player
