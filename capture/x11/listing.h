#pragma once

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Returns them from the bottom of the stack to its top.
std::vector<xcb_window_t> childrenOf(const Connection& x, xcb_window_t window);

// None if the server lacks RandR 1.5.
std::vector<Place> monitorsOf(const Connection& x);

// The application's own window in a window manager's frame, or else that window itself.
xcb_window_t clientIn(const Connection& x, xcb_window_t window);

}  // namespace rdv::capture
