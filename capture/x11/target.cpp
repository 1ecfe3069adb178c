#include "capture/x11/target.h"

#include <fmt/format.h>
#include <xcb/composite.h>
#include <xcb/randr.h>

#include <span>

#include "capture/x11/listing.h"
#include "capture/x11/regions.h"
#include "media/pixels.h"

namespace rdv::capture {
namespace {

struct KnownVisual {
  int bits;
  uint32_t red;
  uint32_t blue;
  const char* pixelFormat;
};
constexpr auto kVisuals = std::to_array<KnownVisual>({{32, 0xff0000, 0xff, "bgr0"},
                                                      {32, 0xff, 0xff0000, "rgb0"},
                                                      {32, 0x3ff00000, 0x3ff, "x2rgb10le"},
                                                      {32, 0x3ff, 0x3ff00000, "x2bgr10le"},
                                                      {16, 0xf800, 0x1f, "rgb565le"},
                                                      {16, 0x7c00, 0x1f, "rgb555le"}});

PixelLayout layoutOf(const Connection& x, xcb_visualid_t id, int depth) {
  const xcb_setup_t* setup = xcb_get_setup(x.get());
  int bits = 0;
  for (const xcb_format_t& format :
       std::span(xcb_setup_pixmap_formats(setup), xcb_setup_pixmap_formats_length(setup))) {
    if (format.depth == depth && format.scanline_pad == 32 && setup->image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST)
      bits = format.bits_per_pixel;
  }
  for (auto depths = xcb_screen_allowed_depths_iterator(&x.screen()); depths.rem > 0; xcb_depth_next(&depths)) {
    for (const xcb_visualtype_t& visual :
         std::span(xcb_depth_visuals(depths.data), xcb_depth_visuals_length(depths.data))) {
      const auto* known = std::ranges::find_if(kVisuals, [&](const KnownVisual& v) {
        return v.bits == bits && v.red == visual.red_mask && v.blue == visual.blue_mask;
      });
      if (visual.visual_id == id && known != kVisuals.end()) return layoutOfPixelFormat(known->pixelFormat);
    }
  }
  throw Error(Fault::kFailed,
              fmt::format("cannot record a depth of {}; only true colour of 15, 16, 24, 30 or 32 bits", depth));
}

}  // namespace

std::string regionText(const Region& region) {
  return fmt::format("{}x{}{:+}{:+}", region.width, region.height, region.x, region.y);
}

Target::Target(const Connection& x, const ScreenOptions& options)
    : x_(x), options_(options), window_(options.window.value_or(x.root())) {
  constexpr uint32_t kEvents = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
  if (!x.succeeded(xcb_change_window_attributes_checked(x.get(), window_, XCB_CW_EVENT_MASK, &kEvents))) {
    throw Error(Fault::kFailed, fmt::format("has no window {:#x}; --list names the windows", window_));
  }
  if (options.monitor && x.extension(xcb_randr_id) != nullptr) {
    xcb_randr_select_input(x.get(), x.root(), XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE);
  }
  // The server then keeps the window's pixels apart, also those that are covered or off the screen.
  if (window_ != x.root() && x.extension(xcb_composite_id) != nullptr) {
    x.reply(xcb_composite_query_version_reply, xcb_composite_query_version(x.get(), 0, 2));
    redirected_ =
        x.succeeded(xcb_composite_redirect_window_checked(x.get(), window_, XCB_COMPOSITE_REDIRECT_AUTOMATIC));
  }
}

bool Target::isMovedBy(const xcb_generic_event_t& event) const {
  const int type = typeOf(event);
  const xcb_query_extension_reply_t* randr = options_.monitor ? x_.extension(xcb_randr_id) : nullptr;
  return type == XCB_CONFIGURE_NOTIFY || type == XCB_MAP_NOTIFY || type == XCB_UNMAP_NOTIFY ||
         type == XCB_DESTROY_NOTIFY || type == XCB_REPARENT_NOTIFY ||
         (randr != nullptr && type == randr->first_event + XCB_RANDR_SCREEN_CHANGE_NOTIFY);
}

Region Target::areaOnScreen(const Region& screen) const {
  Region wanted = options_.region.value_or(screen);
  if (options_.monitor) {
    const std::vector<Place> monitors = monitorsOf(x_);
    size_t i = 0;
    while (i < monitors.size() && monitors[i].name != *options_.monitor && std::to_string(i) != *options_.monitor) ++i;
    if (i == monitors.size())
      throw Error(Fault::kFailed, fmt::format("has no monitor '{}'; --list names the monitors", *options_.monitor));
    wanted = monitors[i].region;
  }
  const Region area = intersection(wanted, screen);
  if (isEmpty(area) || (!located_ && options_.region && area != wanted)) {
    throw Error(Fault::kFailed, fmt::format("the region {} is not within the screen of {}x{}", regionText(wanted),
                                            screen.width, screen.height));
  }
  return area;
}

std::optional<Spot> Target::locate() {
  const auto size = x_.reply(xcb_get_geometry_reply, xcb_get_geometry(x_.get(), window_));
  const auto state = x_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(x_.get(), window_));
  if (!size || !state) throw Error(Fault::kFailed, "the window has closed");
  if (state->map_state != XCB_MAP_STATE_VIEWABLE) return std::nullopt;
  Spot spot{window_, 0, areaOnScreen({0, 0, size->width, size->height}), layoutOf(x_, state->visual, size->depth)};
  located_ = true;
  if (!redirected_) return spot;
  if (pixmap_ != XCB_NONE) xcb_free_pixmap(x_.get(), pixmap_);
  xcb_composite_name_window_pixmap(x_.get(), window_, pixmap_ = x_.newId());
  spot.drawable = pixmap_;
  spot.border = size->border_width;
  return spot;
}

}  // namespace rdv::capture
