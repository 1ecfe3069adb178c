#include "capture/x11/cursor.h"

#include <xcb/xfixes.h>

#include <cstring>
#include <utility>

namespace rdv::capture {
namespace {

constexpr uint32_t kOpaque = 255;

// Composites a premultiplied cursor pixel over a pixel of the screen, at the screen's own depth.
uint32_t blendCursorPixel(uint32_t argb, uint32_t word, const PlaneLayout& plane) {
  const uint32_t alpha = argb >> 24;
  for (const Component& c : plane.used()) {
    if (c.role == Role::kPadding) continue;
    const uint32_t cursorValue = argb >> (c.role == Role::kRed ? 16 : c.role == Role::kGreen ? 8 : 0) & kOpaque;
    const uint32_t value = (cursorValue * c.maxValue() + c.of(word) * (kOpaque - alpha) + kOpaque / 2) / kOpaque;
    word = (word & ~c.mask()) | std::min(value, c.maxValue()) << c.shift;
  }
  return word;
}

// Calls `change` with the x, y and value of each pixel in the region, row by row, and stores its result.
template <class Change>
void transformPixels(const Region& region, const PlaneLayout& plane, const MutablePictureView& picture,
                     const Change& change) {
  for (int y = region.y; y < region.y + region.height; ++y) {
    for (int x = region.x; x < region.x + region.width; ++x) {
      uint8_t* at = picture.row(0, y) + x * plane.wordBytes;
      uint32_t word = 0;
      std::memcpy(&word, at, plane.wordBytes);
      word = change(x, y, word);
      std::memcpy(at, &word, plane.wordBytes);
    }
  }
}

}  // namespace

Cursor::Cursor(const Connection& x) : x_(x) {
  xcb_xfixes_select_cursor_input(x.get(), x.root(), XCB_XFIXES_CURSOR_NOTIFY_MASK_DISPLAY_CURSOR);
}

void Cursor::handleEvent(const xcb_generic_event_t& event) {
  stale_ = stale_ || eventType(event) == x_.extension(xcb_xfixes_id)->first_event + XCB_XFIXES_CURSOR_NOTIFY;
}

bool Cursor::update(xcb_window_t window, const Region& area) {
  const bool changed = std::exchange(stale_, false);
  if (const auto image =
          changed ? x_.reply(xcb_xfixes_get_cursor_image_reply, xcb_xfixes_get_cursor_image(x_.get())) : nullptr) {
    const uint32_t* first = xcb_xfixes_get_cursor_image_cursor_image(image.get());
    image_.assign(first, first + xcb_xfixes_get_cursor_image_cursor_image_length(image.get()));
    shape_ = {-image->xhot, -image->yhot, image->width, image->height};
  }
  const auto pointer = x_.reply(xcb_query_pointer_reply, xcb_query_pointer(x_.get(), window));
  const Region place = pointer && pointer->same_screen != 0
                           ? translated(shape_, pointer->win_x - area.x, pointer->win_y - area.y)
                           : Region{};
  return std::exchange(place_, place) != place || changed;
}

Region Cursor::draw(const PictureFormat& format, const MutablePictureView& picture) {
  const PlaneLayout& plane = format.layout.planes.front();
  drawn_ = intersection(place_, {0, 0, format.width, format.height});
  savedPixels_.clear();
  transformPixels(drawn_, plane, picture, [&](int x, int y, uint32_t word) {
    savedPixels_.push_back(word);
    return blendCursorPixel(image_[(y - place_.y) * place_.width + x - place_.x], word, plane);
  });
  return drawn_;
}

Region Cursor::erase(const PictureFormat& format, const MutablePictureView& picture) {
  size_t next = 0;
  transformPixels(drawn_, format.layout.planes.front(), picture,
                  [&](int /*x*/, int /*y*/, uint32_t /*word*/) { return savedPixels_[next++]; });
  return std::exchange(drawn_, {});
}

}  // namespace rdv::capture
