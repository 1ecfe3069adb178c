#pragma once

#include <array>
#include <chrono>

#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

// Where the pixels are at one time.
struct CaptureArea {
  xcb_drawable_t drawable = XCB_NONE;
  int border = 0;  // by which the drawable's origin lies before the window's
  Region area;     // in the window
  PixelLayout layout;
};

// The recorded window no longer exists.
class WindowClosed : public Error {
 public:
  WindowClosed() : Error(ErrorKind::kFailed, "the window has closed") {}
};

// The part of the screen, or the window, that is recorded.
class Target {
 public:
  // Borrows the connection. Throws ErrorKind::kFailed if there is no such thing.
  Target(const Connection& x, const ScreenOptions& options);

  [[nodiscard]] xcb_window_t window() const { return window_; }
  // Takes each event, and returns whether the target may have moved or changed its size.
  bool note(const xcb_generic_event_t& event);
  // Returns nothing while a window is hidden, or a monitor or a region is away. Throws WindowClosed, or
  // ErrorKind::kFailed if a monitor or a region stays away.
  std::optional<CaptureArea> locate();
  // Makes the next `locate` take the window's pixmap anew, as is needed if the server has refused a read.
  void forgetPixmap() { pixmapStale_ = true; }
  // Returns whether `locate` must be called again even without an event.
  [[nodiscard]] bool isAway() const { return awaySince_.has_value(); }

 private:
  void redirect();
  void renewPixmap();
  std::optional<Region> areaOnScreen(const Region& screen);

  const Connection& x_;
  ScreenOptions options_;  // with the monitor's name in place of its number
  xcb_window_t window_;
  bool located_ = false;
  std::optional<std::chrono::steady_clock::time_point> awaySince_;

  // These are used only for a window.
  xcb_pixmap_t pixmap_ = XCB_NONE;
  bool pixmapStale_ = true;           // The server may have given the window a new one.
  std::array<int, 3> pixmapShape_{};  // width, height and border
  std::vector<Region> coveredAtStart_;
};

}  // namespace rdv::capture
