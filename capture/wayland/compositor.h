// The connection to the Wayland compositor. It keeps track of the monitors, which Wayland calls outputs.
#pragma once

#include <screen-copy.h>
#include <wayland-client.h>
#include <xdg-output-unstable-v1.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "capture/screen_area.h"
#include "capture/wayland/handle.h"
#include "core/orientation.h"

namespace rdv::capture {

struct Output {
  uint32_t id = 0;  // An output that comes back has a new one.
  std::string name;
  Region region;  // in the desktop's logical coordinates, whose unit is several pixels on a scaled output
  Size mode;      // in pixels, before rotation
  uint32_t transform = WL_OUTPUT_TRANSFORM_NORMAL;

  bool operator==(const Output&) const = default;
};

class Compositor {
 public:
  // Connects to WAYLAND_DISPLAY. `stopping` is polled while the compositor does not answer, and ends the wait if it
  // returns true.
  explicit Compositor(std::function<bool()> stopping);
  Compositor(const Compositor&) = delete;
  Compositor& operator=(const Compositor&) = delete;
  ~Compositor() = default;

  // Sends the requests and handles the events that come within `timeout`, returning after the first. Returns whether
  // there were any. Throws if the compositor has gone away.
  bool dispatch(std::chrono::milliseconds timeout = {});
  void flush() { wl_display_flush(display_.get()); }
  // Handles events until the compositor has answered all requests so far.
  void roundTrip();

  // The outputs may be in the middle of a change, except right after `roundTrip`.
  [[nodiscard]] std::vector<Output> outputs() const;
  [[nodiscard]] Listing listing() const;
  [[nodiscard]] wl_output* proxyOf(const Output& output) const { return outputs_.at(output.id).proxy.get(); }
  [[nodiscard]] wl_shm* sharedMemory() const { return sharedMemory_.get(); }
  // Returns null if the compositor lacks wlroots' screen-copy protocol.
  [[nodiscard]] zwlr_screencopy_manager_v1* screenCopy() const { return screenCopy_.get(); }

 private:
  struct BoundOutput {
    Output state;
    Handle<wl_output> proxy;
    Handle<zxdg_output_v1> logical;
  };

  void addGlobal(uint32_t id, std::string_view interface, uint32_t version);
  void watchLogicalPlaces();
  [[noreturn]] void throwFailure() const;

  std::function<bool()> stopping_;
  Handle<wl_display> display_;
  Handle<wl_registry> registry_;
  Handle<wl_shm> sharedMemory_;
  Handle<zwlr_screencopy_manager_v1> screenCopy_;
  Handle<zxdg_output_manager_v1> outputManager_;
  std::map<uint32_t, BoundOutput> outputs_;
};

// Returns the smallest region that holds both. An empty region counts as nothing.
Region boundingBox(const Region& a, const Region& b);

// Takes the place of a listener's function for an event that is of no interest.
inline constexpr auto kIgnoreEvent = [](auto... /*arguments*/) {};

}  // namespace rdv::capture
