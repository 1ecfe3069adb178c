#include "capture/x11/listing.h"

#include <xcb/randr.h>

#include <string_view>

namespace rdv::capture {
namespace {

constexpr uint32_t kMaxTitleWords = 64;  // X11 counts a property's length in words of 4 bytes.

xcb_atom_t findAtom(const Connection& x, std::string_view name) {
  const auto atom =
      x.reply(xcb_intern_atom_reply, xcb_intern_atom(x.get(), 1, static_cast<uint16_t>(name.size()), name.data()));
  return atom ? atom->atom : xcb_atom_t{XCB_ATOM_NONE};
}

std::string readProperty(const Connection& x, xcb_window_t window, std::string_view name) {
  const auto property = x.reply(
      xcb_get_property_reply, xcb_get_property(x.get(), 0, window, findAtom(x, name), XCB_ATOM_ANY, 0, kMaxTitleWords));
  if (!property) return "";
  return {static_cast<const char*>(xcb_get_property_value(property.get())),
          static_cast<size_t>(xcb_get_property_value_length(property.get()))};
}

// Returns the window's title and rectangle, or nothing if it is not showing.
std::optional<ListedTarget> describeWindow(const Connection& x, xcb_window_t window) {
  const auto state = x.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), window));
  const auto size = x.reply(xcb_get_geometry_reply, xcb_get_geometry(x.get(), window));
  const auto corner =
      x.reply(xcb_translate_coordinates_reply, xcb_translate_coordinates(x.get(), window, x.root(), 0, 0));
  if (!state || !size || !corner || state->map_state != XCB_MAP_STATE_VIEWABLE) return std::nullopt;
  ListedTarget target{
      readProperty(x, window, "_NET_WM_NAME"), window, {corner->dst_x, corner->dst_y, size->width, size->height}};
  if (target.name.empty()) target.name = readProperty(x, window, "WM_NAME");
  return target;
}

}  // namespace

std::vector<xcb_window_t> listChildren(const Connection& x, xcb_window_t window) {
  const auto tree = x.reply(xcb_query_tree_reply, xcb_query_tree(x.get(), window));
  if (!tree) return {};
  const xcb_window_t* first = xcb_query_tree_children(tree.get());
  return {first, first + xcb_query_tree_children_length(tree.get())};
}

std::vector<ListedTarget> listMonitors(const Connection& x) {
  if (x.extension(xcb_randr_id) == nullptr) return {};
  x.reply(xcb_randr_query_version_reply, xcb_randr_query_version(x.get(), 1, 5));
  const auto list = x.reply(xcb_randr_get_monitors_reply, xcb_randr_get_monitors(x.get(), x.root(), 1));
  if (!list) return {};
  std::vector<ListedTarget> monitors;
  for (auto i = xcb_randr_get_monitors_monitors_iterator(list.get()); i.rem > 0; xcb_randr_monitor_info_next(&i)) {
    ListedTarget& monitor =
        monitors.emplace_back(ListedTarget{.region = {i.data->x, i.data->y, i.data->width, i.data->height}});
    if (const auto name = x.reply(xcb_get_atom_name_reply, xcb_get_atom_name(x.get(), i.data->name))) {
      monitor.name.assign(xcb_get_atom_name_name(name.get()), xcb_get_atom_name_name_length(name.get()));
    }
  }
  return monitors;
}

xcb_window_t findClientWindow(const Connection& x, xcb_window_t window) {
  // This is a breadth-first search for WM_STATE, which a window manager sets on the windows of applications.
  std::vector<xcb_window_t> windows{window};
  for (size_t i = 0; i < windows.size(); ++i) {
    if (!readProperty(x, windows[i], "WM_STATE").empty()) return windows[i];
    for (const xcb_window_t child : listChildren(x, windows[i])) windows.push_back(child);
  }
  return window;
}

Listing listX11Display(const std::string& display) {
  const Connection x(display, {});
  Listing listing{{0, 0, x.screen().width_in_pixels, x.screen().height_in_pixels}, listMonitors(x)};
  for (const xcb_window_t top : listChildren(x, x.root())) {
    const std::optional<ListedTarget> target = describeWindow(x, findClientWindow(x, top));
    if (target && !target->name.empty()) listing.windows.push_back(*target);
  }
  return listing;
}

}  // namespace rdv::capture
