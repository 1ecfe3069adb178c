// Captures a screen, a part of it or a window, for jobs/record/, and lists what can be captured, for rdvrec. Failures
// throw ErrorKind::kFailed.
//
// Screen is the interface to three back ends, which are in x11/, wayland/portal/ and wayland/wlroots/.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "capture/backend.h"
#include "capture/screen_area.h"
#include "core/error.h"
#include "core/picture/picture.h"
#include "core/picture/region.h"
#include "core/stream.h"
#include "core/time.h"

namespace rdv::capture {

struct ScreenOptions {
  std::optional<Backend> backend;  // nothing to follow the desktop
  std::string display;             // an X11 display; empty for the one in DISPLAY
  // At most one of these four may be set. Without any, the whole screen is captured.
  std::optional<std::string> monitor;  // a name or a number
  std::optional<uint32_t> window;
  std::optional<Region> region;
  bool select = false;  // The user drags a region or clicks a window, or chooses in the portal's dialog.

  bool cursor = true;
  bool damage = true;     // Read only what the server reports as changed.
  bool remember = false;  // Keep the choice in the portal's dialog, and use the one that was kept.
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
  bool complete = false;  // Nothing more could have been recorded: see SourceClosed.
};

// A back end throws this when the window has closed or the user has stopped sharing.
class SourceClosed : public Error {
 public:
  explicit SourceClosed(std::string cause) : Error(ErrorKind::kFailed, std::move(cause)) {}
};

class Screen {
 public:
  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  // Brings the picture up to date, reading only what has changed. Returns nothing once the capture has ended, and
  // `ending` then tells why. Only a failure before the first picture throws.
  std::optional<Grab> grab();
  [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }
  std::vector<std::string> takeWarnings() { return std::exchange(warnings_, {}); }

 protected:
  void warn(const std::string& warning) { warnings_.push_back(warning); }

 private:
  // Does the work of `grab`, and throws an Error to end the capture.
  virtual Grab read() = 0;

  bool started_ = false;
  std::optional<Ending> ending_;
  std::vector<std::string> warnings_;
};

// Returns the back end that these options lead to. It may ask the X server and the compositor what they are, but it
// captures nothing and shows no dialog. Throws ErrorKind::kUsage if the options contradict each other.
Backend chooseBackend(const ScreenOptions& options);

// `tick` is the time between two grabs, in seconds. `stopping` is polled while the server does not answer. If it
// returns true, the capture ends.
std::unique_ptr<Screen> openScreen(const ScreenOptions& options, Rational tick, std::function<bool()> stopping);

Listing listScreen(const ScreenOptions& options);

// Returns the value of WAYLAND_DISPLAY, which is empty outside a Wayland desktop.
std::string waylandDisplay();

// Returns the name of the X11 or Wayland display, under which a recording is reported.
std::string screenName(const ScreenOptions& options);

// Returns the variables that a command needs beside ours, so that its windows appear on the captured screen.
Tags commandEnvironment(const ScreenOptions& options);

}  // namespace rdv::capture
