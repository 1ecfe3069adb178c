// Follows what Screen captures, and tells where its pixels are. The whole screen, a region and a monitor are rectangles
// of the root window. A single window is redirected with the Composite extension and read from its off-screen pixmap,
// so it can be captured while it is covered.
#pragma once

#include <array>

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Tells where the pixels can be read, until the target moves or changes its size.
struct CaptureArea {
  xcb_drawable_t drawable = XCB_NONE;
  int border = 0;  // A window's pixmap includes its border, so the contents start this far in.
  Region area;     // in the window's coordinates
  PixelLayout layout;
};

class CaptureTarget {
 public:
  // Borrows the connection. Throws ErrorKind::kFailed if the window or monitor does not exist.
  CaptureTarget(const Connection& x, const ScreenOptions& options);

  [[nodiscard]] xcb_window_t window() const { return window_; }
  // Takes each event, and returns whether the target may have moved or changed its size.
  bool handleEvent(const xcb_generic_event_t& event);
  // Returns nothing while a window is hidden, or a monitor or a region is away. Throws SourceClosed, or
  // ErrorKind::kFailed if a monitor or a region stays away.
  std::optional<CaptureArea> locate();
  // Makes the next `locate` fetch the window's pixmap again, which is needed after the server has refused a read.
  void invalidatePixmap() { pixmapStale_ = true; }
  // Returns whether `locate` must be called again even without an event.
  [[nodiscard]] bool isAway() const { return area_.isAway(); }

 private:
  void redirect();
  void renewPixmap();

  const Connection& x_;
  ScreenArea area_;
  xcb_window_t window_;
  bool located_ = false;  // `locate` has succeeded at least once.

  // These are used only for a window.
  xcb_pixmap_t pixmap_ = XCB_NONE;
  bool pixmapStale_ = true;           // The server may have given the window a new one.
  std::array<int, 3> pixmapShape_{};  // width, height and border
  std::vector<Region> coveredAtStart_;
};

}  // namespace rdv::capture
