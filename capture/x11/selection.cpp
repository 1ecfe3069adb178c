#include "capture/x11/selection.h"

#include <array>
#include <string_view>
#include <thread>

#include "capture/x11/listing.h"
#include "core/advice.h"
#include "platform/scope_exit.h"

namespace rdv::capture {
namespace {

constexpr int kLineWidth = 2;
constexpr int kMaxClickSize = 4;          // A drag of up to this many pixels counts as a click.
constexpr uint16_t kCrosshairGlyph = 34;  // XC_crosshair in the cursor font; the next glyph is its mask

// Shows the dragged region by four thin windows just outside it, so that they never cover it.
class Outline {
 public:
  explicit Outline(const Connection& x) : x_(x) {
    const auto orange =
        x.reply(xcb_alloc_color_reply, xcb_alloc_color(x.get(), x.screen().default_colormap, 0xffff, 0x6000, 0));
    const std::array<uint32_t, 2> values{orange ? orange->pixel : x.screen().white_pixel, 1};
    for (xcb_window_t& side : sides_) {
      xcb_create_window(x.get(), XCB_COPY_FROM_PARENT, side = x.newId(), x.root(), 0, 0, 1, 1, 0,
                        XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT,
                        XCB_CW_BACK_PIXEL | XCB_CW_OVERRIDE_REDIRECT, values.data());
    }
  }
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;
  ~Outline() {
    for (const xcb_window_t side : sides_) xcb_destroy_window(x_.get(), side);
  }

  void surround(const Region& r) const {
    const std::array<std::array<int32_t, 4>, 4> places{
        {{r.x - kLineWidth, r.y - kLineWidth, r.width + 2 * kLineWidth, kLineWidth},
         {r.x - kLineWidth, r.y + r.height, r.width + 2 * kLineWidth, kLineWidth},
         {r.x - kLineWidth, r.y, kLineWidth, r.height},
         {r.x + r.width, r.y, kLineWidth, r.height}}};
    constexpr uint16_t kPlace =
        XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT;
    for (size_t i = 0; i < sides_.size(); ++i) {
      xcb_configure_window(x_.get(), sides_[i], kPlace, places[i].data());
      xcb_map_window(x_.get(), sides_[i]);
    }
  }

 private:
  const Connection& x_;
  std::array<xcb_window_t, 4> sides_{};
};

void grabInput(const Connection& x) {
  constexpr std::string_view kFont = "cursor";
  const xcb_font_t font = x.newId();
  const xcb_cursor_t cursor = x.newId();
  xcb_open_font(x.get(), font, kFont.size(), kFont.data());
  const bool drawn = x.succeeded(xcb_create_glyph_cursor_checked(x.get(), cursor, font, font, kCrosshairGlyph,
                                                                 kCrosshairGlyph + 1, 0, 0, 0, 0xffff, 0xffff, 0xffff));
  constexpr uint16_t kEvents =
      XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE | XCB_EVENT_MASK_BUTTON_MOTION;
  // A menu or a shortcut that started us may hold the pointer a moment longer, so this tries for a second.
  for (int tries = 0;; ++tries) {
    const auto grab = x.reply(xcb_grab_pointer_reply,
                              xcb_grab_pointer(x.get(), 0, x.root(), kEvents, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC,
                                               XCB_NONE, drawn ? cursor : XCB_NONE, XCB_CURRENT_TIME));
    if (grab && grab->status == XCB_GRAB_STATUS_SUCCESS) break;
    if (tries == 20) throw Error(ErrorKind::kFailed, "cannot select: another program holds the pointer");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  x.reply(xcb_grab_keyboard_reply,
          xcb_grab_keyboard(x.get(), 0, x.root(), XCB_CURRENT_TIME, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC));
}

Region between(const xcb_button_press_event_t& a, const xcb_button_press_event_t& b) {
  return {std::min(a.root_x, b.root_x), std::min(a.root_y, b.root_y), std::abs(a.root_x - b.root_x) + 1,
          std::abs(a.root_y - b.root_y) + 1};
}

}  // namespace

ScreenOptions withSelection(const Connection& x, ScreenOptions options) {
  const ScopeExit releaseInput([&] {
    xcb_ungrab_pointer(x.get(), XCB_CURRENT_TIME);
    xcb_ungrab_keyboard(x.get(), XCB_CURRENT_TIME);
  });
  grabInput(x);
  const Outline outline(x);
  for (std::optional<xcb_button_press_event_t> press;;) {
    const XcbPtr<xcb_generic_event_t> event = x.nextEvent();
    if (!event) {
      x.await();
      continue;
    }
    // Key, button and motion events all have the same layout.
    const auto& input = reinterpret_cast<const xcb_button_press_event_t&>(*event);
    const int type = eventType(*event);
    if (type == XCB_KEY_PRESS || (type == XCB_BUTTON_PRESS && input.detail != XCB_BUTTON_INDEX_1)) {
      throw Error(ErrorKind::kFailed, "the selection was cancelled");
    }
    if (type == XCB_BUTTON_PRESS) press = input;
    if (type == XCB_MOTION_NOTIFY && press) outline.surround(between(*press, input));
    if (type != XCB_BUTTON_RELEASE || !press) continue;
    const Region region = between(*press, input);
    if (std::max(region.width, region.height) > kMaxClickSize) {
      options.region = region;
    } else if (press->child != XCB_NONE) {
      options.window = findClientWindow(x, press->child);
    } else {
      throw Error(ErrorKind::kFailed, "the click was on no window" + advise(Advice::kRecordWholeScreen));
    }
    return options;
  }
}

}  // namespace rdv::capture
