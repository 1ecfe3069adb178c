#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "player/draw/view.h"
#include "player/play/clock.h"
#include "player/sdl.h"

namespace rdv::player {

// A window with an OpenGL 3.3 context, which is current on this thread while it lives.
class Window {
 public:
  // It shows that many of the screen's own pixels if they fit. Throws ErrorKind::kFailed.
  Window(const std::string& title, Size wanted, bool fullscreen, bool vsync);

  // In the screen's own pixels.
  [[nodiscard]] Size size() const;
  [[nodiscard]] Point toPixels(int x, int y) const;
  // How many times larger than on an ordinary screen text must be drawn.
  [[nodiscard]] int density() const;

  [[nodiscard]] bool fullscreen() const;
  void setFullscreen(bool fullscreen);
  void setTitle(const std::string& title);
  void swap();

  // Safe on any thread.
  void wake();
  // Returns once there is an event, which it leaves in the queue.
  void wait(std::optional<Moment> until);

 private:
  [[nodiscard]] double pixelsPerUnit() const;

  SdlSubsystem video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
  std::unique_ptr<void, void (*)(void*)> context_{nullptr, SDL_GL_DeleteContext};
  std::string title_;
  double x11Density_ = 1;
  std::atomic<bool> woken_ = false;
};

}  // namespace rdv::player
