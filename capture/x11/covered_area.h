// Keeps other windows' pixels out of the recording of a window. CaptureTarget calls it for each new pixmap.
//
// When the X server gives a redirected window a new pixmap, it fills that from the screen. Where the window is covered,
// the pixmap then shows the covering window, and a window without a background keeps those pixels until its program
// repaints. These functions erase them. They touch only the parts that other windows cover.
#pragma once

#include <chrono>
#include <vector>

#include "capture/x11/connection.h"
#include "core/picture/region.h"

namespace rdv::capture {

// Returns the parts of the screen in which other windows lie above this one, and the space around the screen.
std::vector<Region> areasAbove(const Connection& x, xcb_window_t window);

// Paints these parts of the screen black in the window and its subwindows, and asks their programs to repaint them.
// Then it waits until a program has drawn in the window, but no longer than `timeout`.
void eraseAreas(const Connection& x, xcb_window_t window, const std::vector<Region>& areas,
                std::chrono::milliseconds timeout);

}  // namespace rdv::capture
