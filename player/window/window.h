// The player's SDL window with its OpenGL 3.3 context, for window_output.cpp. Sizes are in the screen's physical
// pixels, which on a dense screen differ from SDL's units.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "player/draw/view.h"
#include "player/play/clock.h"
#include "player/sdl.h"

namespace rdv::player {

// The context is current on the constructing thread while this lives.
class Window {
 public:
  // Opens a window of the wanted size, or a smaller one if that does not fit the screen. Throws ErrorKind::kFailed.
  Window(const std::string& title, Size wanted, bool fullscreen, bool vsync);

  [[nodiscard]] Size size() const;
  // Converts the coordinates of an SDL event.
  [[nodiscard]] Point toPixels(int x, int y) const;
  // Returns the factor, from 1 to 4, by which text must be enlarged on this screen.
  [[nodiscard]] int density() const;

  [[nodiscard]] bool fullscreen() const;
  void setFullscreen(bool fullscreen);
  void setTitle(const std::string& title);
  void swap();

  // Ends a `wait`. It may be called on any thread.
  void wake();
  // Returns at that time, when woken, or once there is an event, which it leaves in the queue.
  void wait(std::optional<TimePoint> until);

 private:
  [[nodiscard]] double pixelsPerUnit() const;

  SdlSubsystem video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
  std::unique_ptr<void, void (*)(void*)> context_{nullptr, SDL_GL_DeleteContext};
  std::string title_;
  double x11Density_ = 1;
  std::atomic<bool> woken_ = false;  // `wake` has been called since the last `wait`.
};

}  // namespace rdv::player
