// Lets the user choose with the mouse what Screen captures.
#pragma once

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Waits for the user to drag a region or click a window, and returns the options with `region` or `window` set. Any key
// or another button cancels, which throws ErrorKind::kFailed.
ScreenOptions withSelection(const Connection& x, ScreenOptions options);

}  // namespace rdv::capture
