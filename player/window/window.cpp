#include "player/window/window.h"

#include <algorithm>
#include <cmath>

#include "core/advice.h"
#include "player/window/x11_density.h"

namespace rdv::player {
namespace {

constexpr Size kMinSize{320, 200};       // A picture is enlarged until one of its sides reaches this.
constexpr double kMaxScreenShare = 0.9;  // the share of the screen that an oversized picture is reduced to

SdlSubsystem startVideo() {
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  // Without a display, SDL would fall back to drivers that draw nowhere, or that take over the console.
  if (SDL_getenv("DISPLAY") == nullptr && SDL_getenv("WAYLAND_DISPLAY") == nullptr &&
      SDL_getenv("SDL_VIDEODRIVER") == nullptr) {
    throw Error(ErrorKind::kFailed, "there is no display for a window" + advise(Advice::kPlayHeadless));
  }
  // Wayland comes first, because Xwayland enlarges windows on dense screens, which blurs them.
  SDL_SetHint("SDL_VIDEODRIVER", SDL_getenv("WAYLAND_DISPLAY") != nullptr ? "wayland,x11" : "x11");
  try {
    return {SDL_INIT_VIDEO, "open the display"};
  } catch (const Error& error) {
    throw Error(ErrorKind::kFailed, error.cause() + advise(Advice::kPlayHeadless));
  }
}

// Returns the part of the screen that is left inside the title bar and borders. Those are known only once there is a
// window, so for null it returns all of the usable screen.
SDL_Rect usableArea(SDL_Window* window) {
  SDL_Rect screen{};
  if (SDL_GetDisplayUsableBounds(0, &screen) != 0) return {};
  if (window == nullptr) return screen;
  SDL_PumpEvents();  // The window manager reports the borders in an event.
  int top = 0;
  int left = 0;
  int bottom = 0;
  int right = 0;
  SDL_GetWindowBordersSize(window, &top, &left, &bottom, &right);
  return {screen.x + left, screen.y + top, screen.w - left - right, screen.h - top - bottom};
}

// Returns whether the window reaches below the usable area. That happens because SDL centres a window without counting
// its title bar, and the title bar then pushes it down.
bool extendsBelow(SDL_Window* window, const SDL_Rect& room) {
  int y = 0;
  int height = 0;
  SDL_GetWindowPosition(window, nullptr, &y);
  SDL_GetWindowSize(window, nullptr, &height);
  return room.h > 0 && y + height > room.y + room.h;
}

// Returns the window's size in SDL's units. A small picture is enlarged by a whole number, and a large one is reduced
// and keeps its shape.
Size fittedSize(const SDL_Rect& screen, Size wanted, double pixelsPerUnit) {
  if (SDL_RectEmpty(&screen) == SDL_TRUE) return wanted;
  const double room =
      std::min(static_cast<double>(screen.w) / wanted.width, static_cast<double>(screen.h) / wanted.height);
  const double enlarged = std::ceil(pixelsPerUnit * std::min(static_cast<double>(kMinSize.width) / wanted.width,
                                                             static_cast<double>(kMinSize.height) / wanted.height));
  const double scale = enlarged / pixelsPerUnit <= room ? enlarged / pixelsPerUnit : room * kMaxScreenShare;
  return {std::max(static_cast<int>(std::lround(wanted.width * scale)), kMinSize.width / 2),
          std::max(static_cast<int>(std::lround(wanted.height * scale)), kMinSize.height / 2)};
}

}  // namespace

Window::Window(const std::string& title, Size wanted, bool fullscreen, bool vsync)
    : video_(startVideo()), title_(title) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  const Size size = fittedSize(usableArea(nullptr), wanted, 1);
  window_.reset(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  if (!window_) throw sdlError("open a window");
  x11Density_ = x11Density(window_.get());
  context_.reset(SDL_GL_CreateContext(window_.get()));
  if (!context_) throw sdlError("start OpenGL 3.3");
  const SDL_Rect room = usableArea(window_.get());
  const Size fitted = fittedSize(room, wanted, pixelsPerUnit());
  if (fitted != size) SDL_SetWindowSize(window_.get(), fitted.width, fitted.height);
  if (fitted != size || extendsBelow(window_.get(), room)) {
    SDL_SetWindowPosition(window_.get(), room.x + (room.w - fitted.width) / 2, room.y + (room.h - fitted.height) / 2);
  }
  if (fullscreen) setFullscreen(true);
  SDL_GL_SetSwapInterval(vsync ? 1 : 0);
}

Size Window::size() const {
  Size size;
  SDL_GL_GetDrawableSize(window_.get(), &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

double Window::pixelsPerUnit() const {
  int width = 0;
  SDL_GetWindowSize(window_.get(), &width, nullptr);
  return static_cast<double>(size().width) / std::max(width, 1);
}

Point Window::toPixels(int x, int y) const { return {x * pixelsPerUnit(), y * pixelsPerUnit()}; }

int Window::density() const {
  return static_cast<int>(std::lround(std::clamp(pixelsPerUnit() * x11Density_, 1.0, 4.0)));
}

bool Window::fullscreen() const { return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0; }

void Window::setFullscreen(bool fullscreen) {
  SDL_SetWindowFullscreen(window_.get(), fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::setTitle(const std::string& title) {
  if (std::exchange(title_, title) != title) SDL_SetWindowTitle(window_.get(), title.c_str());
}

void Window::swap() { SDL_GL_SwapWindow(window_.get()); }

void Window::wake() {
  SDL_Event event{.type = SDL_USEREVENT};
  if (!woken_.exchange(true)) SDL_PushEvent(&event);
}

void Window::wait(std::optional<TimePoint> until) {
  constexpr std::chrono::milliseconds kMaxWait = std::chrono::hours(1);
  const TimePoint now = std::chrono::steady_clock::now();
  const auto timeout = until ? std::chrono::ceil<std::chrono::milliseconds>(*until - now) : kMaxWait;
  // The event of a wake may already have been taken from the queue.
  if (!woken_ && timeout.count() > 0) {
    SDL_WaitEventTimeout(nullptr, static_cast<int>(std::min(timeout, kMaxWait).count()));
  }
  woken_ = false;
}

}  // namespace rdv::player
