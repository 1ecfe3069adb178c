#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/picture.h"
#include "core/region.h"

// The pixels of an X11 display. Failures are ErrorKind::kFailed.
namespace rdv::capture {

struct ScreenOptions {
  std::string display;  // empty for that of the environment
  // At most one of these four. Without any, it is the whole screen.
  std::optional<std::string> monitor;  // a name or a number
  std::optional<uint32_t> window;
  std::optional<Region> region;
  bool select = false;  // the user drags a region or clicks a window

  bool cursor = true;
  bool damage = true;  // trust the server to tell what has changed
};

// Valid until the next grab.
struct Grab {
  const PictureFormat* format = nullptr;
  PictureView picture;
  std::vector<Region> changed;  // since the grab before
};

// Tells why a screen gives no more pictures.
struct Ending {
  std::string cause;
  bool complete = false;  // The window has closed, so there is nothing more that could have been recorded.
};

class Screen {
 public:
  // `stopping` is asked while the server does not answer; if it says yes, the screen ends.
  Screen(const ScreenOptions& options, std::function<bool()> stopping);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  // Reads what has changed. The first call throws where later ones give nothing: once the screen has ended.
  std::optional<Grab> grab();
  [[nodiscard]] const std::optional<Ending>& ending() const;
  std::vector<std::string> takeWarnings();

 private:
  class State;
  std::unique_ptr<State> state_;
};

struct Place {
  std::string name;  // of a monitor, or a window's title
  uint32_t window = 0;
  Region region;
};

struct Listing {
  Region screen;
  std::vector<Place> monitors;
  std::vector<Place> windows;
};

Listing listDisplay(const std::string& display);

// "WxH+X+Y".
std::string regionText(const Region& region);

// The name under which a display is opened and reported.
std::string displayName(const std::string& display);

}  // namespace rdv::capture
