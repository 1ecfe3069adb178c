#include "capture/x11/covered_area.h"

#include <xcb/damage.h>
#include <xcb/xfixes.h>

#include <algorithm>
#include <optional>
#include <span>
#include <thread>

#include "capture/x11/listing.h"

namespace rdv::capture {
namespace {

struct WindowBounds {
  Region inside;  // in screen coordinates, without the border
  int border = 0;
};

// Returns nothing for a window that shows no pixels.
std::optional<WindowBounds> windowBounds(const Connection& x, xcb_window_t window) {
  const auto state = x.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), window));
  if (!state || state->map_state != XCB_MAP_STATE_VIEWABLE || state->_class != XCB_WINDOW_CLASS_INPUT_OUTPUT) {
    return std::nullopt;
  }
  const auto size = x.reply(xcb_get_geometry_reply, xcb_get_geometry(x.get(), window));
  const auto corner =
      x.reply(xcb_translate_coordinates_reply, xcb_translate_coordinates(x.get(), window, x.root(), 0, 0));
  if (!size || !corner) return std::nullopt;
  return WindowBounds{{corner->dst_x, corner->dst_y, size->width, size->height}, size->border_width};
}

std::vector<Region> areasAround(const Region& screen) {
  constexpr int kFar = 1 << 17;  // No window reaches that far.
  return {{-kFar, -kFar, 2 * kFar, kFar},
          {-kFar, screen.height, 2 * kFar, kFar},
          {-kFar, 0, kFar, screen.height},
          {screen.width, 0, kFar, screen.height}};
}

void erase(const Connection& x, xcb_window_t window, const Region& part) {
  const xcb_rectangle_t rectangle{static_cast<int16_t>(part.x), static_cast<int16_t>(part.y),
                                  static_cast<uint16_t>(part.width), static_cast<uint16_t>(part.height)};
  const xcb_gcontext_t brush = x.newId();
  xcb_create_gc(x.get(), brush, window, 0, nullptr);  // Its foreground is 0, which is black.
  xcb_poly_fill_rectangle(x.get(), window, brush, 1, &rectangle);
  xcb_free_gc(x.get(), brush);
  // This paints the background if there is one, and sends the program an Expose event.
  xcb_clear_area(x.get(), 1, window, rectangle.x, rectangle.y, rectangle.width, rectangle.height);
}

struct WindowPart {
  xcb_window_t window;
  Region region;  // in that window's coordinates
};

// Appends to `parts` the pieces of the window, and of all its subwindows, that lie in these areas of the screen.
void findParts(const Connection& x, xcb_window_t window, const std::vector<Region>& areas,
               std::vector<WindowPart>& parts) {
  const std::optional<WindowBounds> bounds = windowBounds(x, window);
  if (!bounds) return;
  std::vector<Region> inside;
  for (const Region& area : areas) {
    const Region part = intersection(area, bounds->inside);
    if (isEmpty(part)) continue;
    inside.push_back(part);
    parts.push_back({window, translated(part, -bounds->inside.x, -bounds->inside.y)});
  }
  if (inside.empty()) return;
  for (const xcb_window_t child : listChildren(x, window)) findParts(x, child, inside, parts);
}

void awaitRepaint(const Connection& x, xcb_window_t window, std::chrono::milliseconds timeout) {
  // A repaint may take several requests, so one more step passes after the first of them.
  constexpr std::chrono::milliseconds kStep{30};
  const xcb_damage_damage_t damage = x.newId();
  const xcb_xfixes_region_t drawn = x.newId();
  xcb_damage_create(x.get(), damage, window, XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY);
  xcb_xfixes_create_region(x.get(), drawn, 0, nullptr);
  xcb_damage_subtract(x.get(), damage, XCB_NONE, XCB_NONE);  // A new damage object starts with the whole window.
  bool repainted = false;
  for (auto steps = timeout / kStep; steps > 0 && !repainted; --steps) {
    xcb_damage_subtract(x.get(), damage, XCB_NONE, drawn);
    const auto region = x.reply(xcb_xfixes_fetch_region_reply, xcb_xfixes_fetch_region(x.get(), drawn));
    repainted = !region || xcb_xfixes_fetch_region_rectangles_length(region.get()) > 0;
    std::this_thread::sleep_for(kStep);
  }
  xcb_damage_destroy(x.get(), damage);
  xcb_xfixes_destroy_region(x.get(), drawn);
}

}  // namespace

std::vector<Region> areasAbove(const Connection& x, xcb_window_t window) {
  std::vector<Region> areas = areasAround(windowBounds(x, x.root()).value_or(WindowBounds{}).inside);
  while (window != x.root()) {
    const auto tree = x.reply(xcb_query_tree_reply, xcb_query_tree(x.get(), window));
    if (!tree || tree->parent == XCB_NONE) break;
    // Children are listed from the bottom of the stack to its top.
    const std::vector<xcb_window_t> siblings = listChildren(x, tree->parent);
    for (auto above = siblings.rbegin(); above != siblings.rend() && *above != window; ++above) {
      const std::optional<WindowBounds> bounds = windowBounds(x, *above);
      if (!bounds) continue;
      const auto& [inside, border] = *bounds;
      areas.push_back({inside.x - border, inside.y - border, inside.width + 2 * border, inside.height + 2 * border});
    }
    window = tree->parent;
  }
  return areas;
}

void eraseAreas(const Connection& x, xcb_window_t window, const std::vector<Region>& areas,
                std::chrono::milliseconds timeout) {
  std::vector<WindowPart> parts;
  findParts(x, window, areas, parts);
  if (parts.empty()) return;
  const bool waits = timeout.count() > 0 && x.startDamage();
  // These requests go out together with those that start the wait, so a quick repaint cannot slip between them.
  for (const WindowPart& part : parts) erase(x, part.window, part.region);
  if (waits) awaitRepaint(x, window, timeout);
}

}  // namespace rdv::capture
