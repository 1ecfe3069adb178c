// The back end of capture/screen.h for X11.
#pragma once

#include "capture/screen.h"

namespace rdv::capture {

std::unique_ptr<Screen> openX11Screen(const ScreenOptions& options, std::function<bool()> stopping);

}  // namespace rdv::capture
