// The back end of capture/screen.h for desktops with a ScreenCast portal, such as GNOME and KDE.
#pragma once

#include "capture/screen.h"

namespace rdv::capture {

// Returns once the user has answered the desktop's dialog.
std::unique_ptr<Screen> openPortalScreen(const ScreenOptions& options, Rational tick, std::function<bool()> stopping);

}  // namespace rdv::capture
