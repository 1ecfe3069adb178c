#pragma once

#include <vector>

#include "capture/x11/connection.h"
#include "core/picture.h"
#include "core/region.h"

namespace rdv::capture {

// Draws the mouse cursor, which a server leaves out of its pictures.
class Cursor {
 public:
  // Borrows the connection, whose server has XFixes.
  explicit Cursor(const Connection& x);

  void note(const xcb_generic_event_t& event);
  // Asks where it is, as seen from that area of the window. True if it has moved or changed since it was drawn.
  bool follow(xcb_window_t window, const Region& area);
  // Both return the region that they have changed, which may be empty. It must be erased before the picture changes.
  Region draw(const PictureFormat& format, const MutablePictureView& picture);
  Region erase(const PictureFormat& format, const MutablePictureView& picture);

 private:
  const Connection& x_;
  bool stale_ = true;
  std::vector<uint32_t> image_;  // with premultiplied alpha
  Region shape_;                 // of the image, from the pointer
  Region place_;                 // of the image, in the picture
  Region drawn_;
  std::vector<uint32_t> under_;
};

}  // namespace rdv::capture
