// Queries for the monitors and windows of an X display.
#pragma once

#include "capture/screen_area.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Returns a window's children, from the bottom of the stack to its top.
std::vector<xcb_window_t> listChildren(const Connection& x, xcb_window_t window);

// Returns an empty list if the server lacks RandR 1.5.
std::vector<ListedTarget> listMonitors(const Connection& x);

// Returns the application's own window inside a window manager's frame, or the given window if there is none.
xcb_window_t findClientWindow(const Connection& x, xcb_window_t window);

Listing listX11Display(const std::string& display);

}  // namespace rdv::capture
