// Captures a screen, a part of it or a window, for jobs/record/, and lists what can be captured, for rdvrec. Failures
// throw ErrorKind::kFailed.
//
// This interface has no X11 types, but X11 is its only back end. So it is implemented in capture/x11/: Screen in
// screen.cpp, listDisplay in listing.cpp, displayName in connection.cpp and regionText in target.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

namespace rdv::capture {

struct ScreenOptions {
  std::string display;  // empty for the one in DISPLAY
  // At most one of these four may be set. Without any, the whole screen is captured.
  std::optional<std::string> monitor;  // a name or a number
  std::optional<uint32_t> window;
  std::optional<Region> region;
  bool select = false;  // The user drags a region or clicks a window.

  bool cursor = true;
  bool damage = true;  // Read only what the server reports as changed, through its Damage extension.
};

// Tells where the top left corner of a picture lies on an X11 display, in the coordinates of a window.
struct X11Place {
  uint32_t window = 0;
  int x = 0;
  int y = 0;
};

// One captured picture. The format is valid until the next grab. The pixels stay as they are for as long as the picture
// is held, so another thread can encode them without a copy.
struct Grab {
  const PictureFormat* format = nullptr;
  std::shared_ptr<const Picture> picture;
  std::vector<Region> changed;    // since the previous grab
  std::optional<X11Place> place;  // only from an X11 display
};

// Tells why a screen gives no more pictures.
struct Ending {
  std::string cause;
  bool complete = false;  // The window has closed, so there is nothing more that could have been recorded.
};

class Screen {
 public:
  // `stopping` is polled while the server does not answer. If it returns true, the capture ends.
  Screen(const ScreenOptions& options, std::function<bool()> stopping);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  // Brings the picture up to date, reading only what has changed. Returns nothing once the capture has ended, and
  // `ending` then tells why. Only a failure before the first picture throws.
  std::optional<Grab> grab();
  [[nodiscard]] const std::optional<Ending>& ending() const;
  std::vector<std::string> takeWarnings();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// A monitor or a window that can be captured.
struct ListedTarget {
  std::string name;     // a monitor's name or a window's title
  uint32_t window = 0;  // 0 for a monitor
  Region region;        // on the screen
};

struct Listing {
  Region screen;
  std::vector<ListedTarget> monitors;
  std::vector<ListedTarget> windows;
};

Listing listDisplay(const std::string& display);

// Formats a region as "WxH+X+Y".
std::string regionText(const Region& region);

// Returns the name under which a display is opened and reported: the given one, or DISPLAY if that is empty.
std::string displayName(const std::string& display);

}  // namespace rdv::capture
