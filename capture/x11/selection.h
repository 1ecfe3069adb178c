#pragma once

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Waits for the user to drag a region or click a window, and returns the options with that in them. Any key or another
// button cancels, with ErrorKind::kFailed.
ScreenOptions withSelection(const Connection& x, ScreenOptions options);

}  // namespace rdv::capture
