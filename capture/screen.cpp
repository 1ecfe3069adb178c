#include "capture/screen.h"

#include <fmt/format.h>

#include <cstdlib>

#include "capture/x11/listing.h"
#include "capture/x11/x11_screen.h"
#include "core/advice.h"

#if RDV_HAS_PORTAL
#include "capture/wayland/portal/portal_screen.h"
#endif
#if RDV_HAS_WLROOTS
#include "capture/wayland/compositor.h"
#include "capture/wayland/wlroots/wlroots_screen.h"
#endif

namespace rdv::capture {
namespace {

// Returns whether DISPLAY names an X server of its own, such as that of xvfb-run, and not a part of a Wayland desktop.
bool hasSeparateXServer() {
  try {
    return !Connection({}, {}).isXwayland();
  } catch (const Error&) {
    return false;
  }
}

Backend backendOfCompositor() {
#if RDV_HAS_WLROOTS
  try {
    if (Compositor({}).screenCopy() == nullptr) return Backend::kPortal;
  } catch (const Error&) {
    // This back end meets the same failure when it is opened, and reports it with the recording.
    return Backend::kWlroots;
  }
#endif
  return Backend::kWlroots;
}

Error notBuilt(Backend backend) {
  return {ErrorKind::kFailed, fmt::format("this build lacks the {} back end, since its libraries were not found; "
                                          "building.md in the manual names them",
                                          backendName(backend))};
}

Listing listWayland(Backend backend) {
  if (!isBuilt(backend)) throw notBuilt(backend);
#if RDV_HAS_WLROOTS
  if (backend == Backend::kWlroots) return Compositor({}).listing();
#endif
  return {.note = "the desktop's dialog offers its monitors and windows when a recording starts"};
}

// Returns the X11 windows of a Wayland desktop, which can still be recorded by their numbers.
std::vector<ListedTarget> xwaylandWindows() {
  try {
    return listX11Display({}).windows;
  } catch (const Error&) {
    return {};  // A desktop need not have Xwayland.
  }
}

}  // namespace

std::optional<Grab> Screen::grab() {
  if (ending_) return std::nullopt;
  try {
    Grab result = read();
    started_ = true;
    return result;
  } catch (const Error& error) {
    if (!started_) throw;
    ending_ = {error.cause(), dynamic_cast<const SourceClosed*>(&error) != nullptr};
    return std::nullopt;
  }
}

std::string waylandDisplay() {
  const char* name = std::getenv("WAYLAND_DISPLAY");
  return name == nullptr ? "" : name;
}

Backend chooseBackend(const ScreenOptions& options) {
  const bool namesX11 = !options.display.empty() || options.window;
  if (namesX11 && options.backend.value_or(Backend::kX11) != Backend::kX11) {
    throw Error(ErrorKind::kUsage, fmt::format("the {} back end cannot take an X11 display or window{}",
                                               backendName(*options.backend), advise(Advice::kUseX11)));
  }
  if (options.backend) return *options.backend;
  return namesX11 || waylandDisplay().empty() || hasSeparateXServer() ? Backend::kX11 : backendOfCompositor();
}

std::string screenName(const ScreenOptions& options) {
  if (chooseBackend(options) == Backend::kX11) return displayName(options.display);
  return waylandDisplay();
}

Tags commandEnvironment(const ScreenOptions& options) {
  if (options.display.empty()) return {};
  return {{"DISPLAY", options.display}};
}

std::unique_ptr<Screen> openScreen(const ScreenOptions& options, [[maybe_unused]] Rational tick,
                                   std::function<bool()> stopping) {
  const Backend backend = chooseBackend(options);
  if (backend == Backend::kX11) return openX11Screen(options, std::move(stopping));
#if RDV_HAS_PORTAL
  if (backend == Backend::kPortal) return openPortalScreen(options, tick, std::move(stopping));
#endif
#if RDV_HAS_WLROOTS
  if (backend == Backend::kWlroots) return openWlrootsScreen(options, std::move(stopping));
#endif
  throw notBuilt(backend);
}

Listing listScreen(const ScreenOptions& options) {
  const Backend backend = chooseBackend(options);
  if (backend == Backend::kX11) return listX11Display(options.display);
  Listing listing = listWayland(backend);
  listing.windows = xwaylandWindows();
  return listing;
}

}  // namespace rdv::capture
