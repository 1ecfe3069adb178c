// Draws the mouse cursor into Screen's picture, since the X server leaves it out. The cursor's image comes from the
// XFixes extension. The pixels under it are saved, so that it can be erased without reading the screen again.
#pragma once

#include <vector>

#include "capture/x11/connection.h"
#include "core/picture/picture.h"
#include "core/picture/region.h"

namespace rdv::capture {

class Cursor {
 public:
  // Borrows the connection, on which XFixes must have been started.
  explicit Cursor(const Connection& x);

  // Takes each event, to learn when the cursor changes its image.
  void handleEvent(const xcb_generic_event_t& event);
  // Fetches the cursor's position relative to that area of the window, and its image if that has changed. Returns
  // whether either differs from the last call.
  bool update(xcb_window_t window, const Region& area);
  // Both return the region that they have changed, which may be empty. The cursor must be erased before anything else
  // writes to the picture.
  Region draw(const PictureFormat& format, const MutablePictureView& picture);
  Region erase(const PictureFormat& format, const MutablePictureView& picture);

 private:
  const Connection& x_;
  bool stale_ = true;                  // The image must be fetched again.
  std::vector<uint32_t> image_;        // ARGB with premultiplied alpha
  Region shape_;                       // the image's rectangle, relative to the pointer
  Region place_;                       // the image's rectangle in the picture
  Region drawn_;                       // the part of that which was drawn
  std::vector<uint32_t> savedPixels_;  // the pixels that were there before
};

}  // namespace rdv::capture
