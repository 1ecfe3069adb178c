// The back end of capture/screen.h for compositors with wlroots' screen-copy protocol, such as sway.
#pragma once

#include "capture/screen.h"

namespace rdv::capture {

std::unique_ptr<Screen> openWlrootsScreen(const ScreenOptions& options, std::function<bool()> stopping);

}  // namespace rdv::capture
