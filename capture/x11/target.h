#pragma once

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Where the pixels are at one time.
struct Spot {
  xcb_drawable_t drawable = XCB_NONE;
  int border = 0;  // by which the drawable's origin lies before the window's
  Region area;     // in the window
  PixelLayout layout;
};

// The part of the screen, or the window, that is recorded.
class Target {
 public:
  // Borrows the connection. Throws Fault::kFailed if there is no such thing.
  Target(const Connection& x, const ScreenOptions& options);

  [[nodiscard]] xcb_window_t window() const { return window_; }
  // Whether it may have moved or changed its size.
  [[nodiscard]] bool isMovedBy(const xcb_generic_event_t& event) const;
  // Nothing while a window is hidden. Throws Fault::kFailed once it is gone.
  std::optional<Spot> locate();

 private:
  [[nodiscard]] Region areaOnScreen(const Region& screen) const;

  const Connection& x_;
  ScreenOptions options_;
  xcb_window_t window_;
  bool redirected_ = false;
  xcb_pixmap_t pixmap_ = XCB_NONE;
  bool located_ = false;
};

}  // namespace rdv::capture
