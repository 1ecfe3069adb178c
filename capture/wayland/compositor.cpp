#include "capture/wayland/compositor.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/error.h"
#include "platform/files/file_io.h"

namespace rdv::capture {
namespace {

// A wait checks whether the user has asked to stop only once the compositor has been silent for this long.
constexpr std::chrono::milliseconds kSilence{300};
// This version of each protocol has all that is needed: damage for screen copy, and names for xdg-output.
constexpr uint32_t kVersion = 2;

Output& outputAt(void* data) { return *static_cast<Output*>(data); }

constexpr wl_output_listener kOutputListener{
    .geometry = [](void* data, wl_output*, int32_t, int32_t, int32_t, int32_t, int32_t, const char*, const char*,
                   int32_t transform) { outputAt(data).transform = transform; },
    .mode =
        [](void* data, wl_output*, uint32_t flags, int32_t width, int32_t height, int32_t) {
          if ((flags & WL_OUTPUT_MODE_CURRENT) != 0) outputAt(data).mode = {width, height};
        },
    .done = kIgnoreEvent,
    .scale = kIgnoreEvent};

constexpr zxdg_output_v1_listener kLogicalListener{
    .logical_position =
        [](void* data, zxdg_output_v1*, int32_t x, int32_t y) {
          outputAt(data).region.x = x;
          outputAt(data).region.y = y;
        },
    .logical_size =
        [](void* data, zxdg_output_v1*, int32_t width, int32_t height) {
          outputAt(data).region.width = width;
          outputAt(data).region.height = height;
        },
    .done = kIgnoreEvent,
    .name = [](void* data, zxdg_output_v1*, const char* name) { outputAt(data).name = name; },
    .description = kIgnoreEvent};

template <class Proxy>
Handle<Proxy> bindGlobal(wl_registry* registry, uint32_t id, const wl_interface& interface, uint32_t version,
                         void (*destroy)(Proxy*)) {
  return {static_cast<Proxy*>(wl_registry_bind(registry, id, &interface, version)), destroy};
}

}  // namespace

Region boundingBox(const Region& a, const Region& b) {
  if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

Compositor::Compositor(std::function<bool()> stopping) : stopping_(std::move(stopping)) {
  wl_log_set_handler_client(kIgnoreEvent);  // The library would print its own lines beside our errors.
  display_ = {wl_display_connect(nullptr), wl_display_disconnect};
  if (!display_) throw systemError("connect to the Wayland compositor", errno);
  static constexpr wl_registry_listener kListener{
      .global = [](void* self, wl_registry*, uint32_t id, const char* interface,
                   uint32_t version) { static_cast<Compositor*>(self)->addGlobal(id, interface, version); },
      .global_remove = [](void* self, wl_registry*,
                          uint32_t id) { static_cast<Compositor*>(self)->outputs_.erase(id); }};
  registry_ = {wl_display_get_registry(display_.get()), wl_registry_destroy};
  wl_registry_add_listener(registry_.get(), &kListener, this);
  roundTrip();  // This brings the globals, and the next one the outputs' properties.
  roundTrip();
}

void Compositor::addGlobal(uint32_t id, std::string_view interface, uint32_t version) {
  wl_registry* const registry = registry_.get();
  if (interface == wl_shm_interface.name) sharedMemory_ = bindGlobal(registry, id, wl_shm_interface, 1, wl_shm_destroy);
  if (version < kVersion) return;
  if (interface == zwlr_screencopy_manager_v1_interface.name) {
    screenCopy_ =
        bindGlobal(registry, id, zwlr_screencopy_manager_v1_interface, kVersion, zwlr_screencopy_manager_v1_destroy);
  } else if (interface == zxdg_output_manager_v1_interface.name) {
    outputManager_ =
        bindGlobal(registry, id, zxdg_output_manager_v1_interface, kVersion, zxdg_output_manager_v1_destroy);
  } else if (interface == wl_output_interface.name) {
    BoundOutput& output = outputs_[id];
    output.state.id = id;
    output.proxy = bindGlobal(registry, id, wl_output_interface, kVersion, wl_output_destroy);
    wl_output_add_listener(output.proxy.get(), &kOutputListener, &output.state);
  }
  watchLogicalPlaces();
}

// The outputs may be announced before or after the manager that knows their places.
void Compositor::watchLogicalPlaces() {
  for (auto& [id, output] : outputs_) {
    if (!outputManager_ || output.logical) continue;
    output.logical = {zxdg_output_manager_v1_get_xdg_output(outputManager_.get(), output.proxy.get()),
                      zxdg_output_v1_destroy};
    zxdg_output_v1_add_listener(output.logical.get(), &kLogicalListener, &output.state);
  }
}

void Compositor::throwFailure() const {
  const bool refused = wl_display_get_error(display_.get()) == EPROTO;
  throw Error(ErrorKind::kFailed, refused ? "the compositor has refused a request" : "the compositor has gone away");
}

bool Compositor::dispatch(std::chrono::milliseconds timeout) {
  wl_display* const display = display_.get();
  flush();
  // Events are handled as soon as they are read, so none is waiting in the library.
  if (!isReadableWithin(wl_display_get_fd(display), timeout)) return false;
  if (wl_display_prepare_read(display) == 0 && wl_display_read_events(display) < 0) throwFailure();
  if (wl_display_dispatch_pending(display) < 0) throwFailure();
  return true;
}

void Compositor::roundTrip() {
  static constexpr wl_callback_listener kListener{
      .done = [](void* done, wl_callback*, uint32_t) { *static_cast<bool*>(done) = true; }};
  bool done = false;
  const Handle<wl_callback> callback(wl_display_sync(display_.get()), wl_callback_destroy);
  wl_callback_add_listener(callback.get(), &kListener, &done);
  while (!done) {
    if (!dispatch(kSilence) && stopping_ && stopping_())
      throw Error(ErrorKind::kFailed, "the compositor does not answer");
  }
}

std::vector<Output> Compositor::outputs() const {
  std::vector<Output> known;
  for (const auto& [id, output] : outputs_) {
    if (!isEmpty(output.state.region)) known.push_back(output.state);
  }
  return known;
}

Listing Compositor::listing() const {
  Listing listing;
  for (const Output& output : outputs()) {
    listing.screen = boundingBox(listing.screen, output.region);
    listing.monitors.push_back({.name = output.name, .region = output.region});
  }
  return listing;
}

}  // namespace rdv::capture
