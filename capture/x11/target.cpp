#include "capture/x11/target.h"

#include <fmt/format.h>
#include <xcb/composite.h>
#include <xcb/randr.h>

#include <chrono>
#include <span>
#include <utility>

#include "capture/x11/covered_area.h"
#include "capture/x11/listing.h"
#include "core/advice.h"
#include "core/picture/region.h"
#include "media/pixel/pixel_formats.h"

namespace rdv::capture {
namespace {

constexpr std::chrono::milliseconds kRepaintTimeout{1000};

// Maps an X visual, by its bits per pixel and its channel masks, to the name of a pixel format.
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

PixelLayout visualLayout(const Connection& x, xcb_visualid_t id, int depth) {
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
  throw Error(ErrorKind::kFailed,
              fmt::format("cannot record a depth of {}; only true colour of 15, 16, 24, 30 or 32 bits", depth));
}

}  // namespace

CaptureTarget::CaptureTarget(const Connection& x, const ScreenOptions& options)
    : x_(x), area_(options.monitor, options.region, listMonitors(x)), window_(options.window.value_or(x.root())) {
  // When a hidden parent is shown again, the only event that the window gets is a change of visibility.
  constexpr uint32_t kEvents = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_VISIBILITY_CHANGE;
  if (!x.succeeded(xcb_change_window_attributes_checked(x.get(), window_, XCB_CW_EVENT_MASK, &kEvents))) {
    throw Error(ErrorKind::kFailed, fmt::format("has no window {:#x}", window_) + advise(Advice::kListWindows));
  }
  if (options.monitor) {
    xcb_randr_select_input(x.get(), x.root(), XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE);
  }
  if (window_ != x.root()) redirect();
}

// Makes the server keep the window's pixels in an off-screen pixmap, including those that are covered or off the
// screen.
void CaptureTarget::redirect() {
  coveredAtStart_ = areasAbove(x_, window_);
  if (x_.extension(xcb_composite_id) == nullptr ||
      !x_.reply(xcb_composite_query_version_reply, xcb_composite_query_version(x_.get(), 0, 2)) ||
      !x_.succeeded(xcb_composite_redirect_window_checked(x_.get(), window_, XCB_COMPOSITE_REDIRECT_AUTOMATIC))) {
    throw Error(ErrorKind::kFailed,
                "the X server cannot keep this window apart from those that cover it, which takes the "
                "Composite extension" +
                    advise(Advice::kRecordRegion));
  }
}

bool CaptureTarget::handleEvent(const xcb_generic_event_t& event) {
  const int type = eventType(event);
  const bool shown = type == XCB_MAP_NOTIFY || type == XCB_VISIBILITY_NOTIFY;
  if (shown) pixmapStale_ = true;
  if (type == XCB_CONFIGURE_NOTIFY) {
    const auto& change = reinterpret_cast<const xcb_configure_notify_event_t&>(event);
    if (pixmapShape_ != std::array<int, 3>{change.width, change.height, change.border_width}) pixmapStale_ = true;
  }
  const xcb_query_extension_reply_t* randr = area_.monitor() ? x_.extension(xcb_randr_id) : nullptr;
  return shown || type == XCB_CONFIGURE_NOTIFY || type == XCB_UNMAP_NOTIFY || type == XCB_DESTROY_NOTIFY ||
         type == XCB_REPARENT_NOTIFY ||
         (randr != nullptr && type == randr->first_event + XCB_RANDR_SCREEN_CHANGE_NOTIFY);
}

// Fetches the window's current pixmap, and erases the parts that may show other windows (see covered_area.h).
void CaptureTarget::renewPixmap() {
  if (pixmap_ != XCB_NONE) xcb_free_pixmap(x_.get(), pixmap_);
  xcb_composite_name_window_pixmap(x_.get(), window_, pixmap_ = x_.newId());
  std::vector<Region> covered = areasAbove(x_, window_);
  for (const Region& area : std::exchange(coveredAtStart_, {})) {
    if (std::ranges::find(covered, area) == covered.end()) covered.push_back(area);
  }
  // Only the first frame waits for the repaint. Later on, waiting would skip ticks, so the erased parts may show for a
  // frame.
  eraseAreas(x_, window_, covered, located_ ? std::chrono::milliseconds(0) : kRepaintTimeout);
}

std::optional<CaptureArea> CaptureTarget::locate() {
  const auto size = x_.reply(xcb_get_geometry_reply, xcb_get_geometry(x_.get(), window_));
  const auto state = x_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(x_.get(), window_));
  if (!size || !state) throw SourceClosed("the window has closed");
  if (state->map_state != XCB_MAP_STATE_VIEWABLE) {
    pixmapStale_ = true;
    return std::nullopt;
  }
  const std::optional<Region> area =
      area_.locate({0, 0, size->width, size->height}, area_.monitor() ? listMonitors(x_) : std::vector<ListedTarget>());
  if (!area) return std::nullopt;
  CaptureArea source{window_, 0, *area, visualLayout(x_, state->visual, size->depth)};
  if (window_ != x_.root()) {
    const std::array<int, 3> shape{size->width, size->height, size->border_width};
    const bool resized = std::exchange(pixmapShape_, shape) != shape;
    if (std::exchange(pixmapStale_, false) || resized) renewPixmap();
    source.drawable = pixmap_;
    source.border = size->border_width;
  }
  located_ = true;
  return source;
}

}  // namespace rdv::capture
