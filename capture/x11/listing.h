// Queries for the monitors and windows of an X display. The other files of this folder use them, and so does
// listDisplay in capture/screen.h, which listing.cpp also implements.
#pragma once

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Returns a window's children, from the bottom of the stack to its top.
std::vector<xcb_window_t> listChildren(const Connection& x, xcb_window_t window);

// Returns an empty list if the server lacks RandR 1.5.
std::vector<ListedTarget> listMonitors(const Connection& x);

// Returns the application's own window inside a window manager's frame, or the given window if there is none.
xcb_window_t findClientWindow(const Connection& x, xcb_window_t window);

}  // namespace rdv::capture
