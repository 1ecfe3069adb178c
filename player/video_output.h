// What the main loop in player.cpp needs from a place to show pictures. It is implemented by a window
// (window/window_output.h) and without one (headless_output.h).
#pragma once

#include <optional>
#include <string>

#include "player/draw/painter.h"
#include "player/play/clock.h"

namespace rdv::player {

// Its OpenGL context is current on the main thread while it lives.
class VideoOutput {
 public:
  virtual ~VideoOutput() = default;

  // Ends a `wait`. It may be called on any thread.
  virtual void wake() = 0;
  // Returns at that time, when woken, or when the user has done something.
  virtual void wait(std::optional<TimePoint> until) = 0;
  // Handles the user's pending input. Returns false if the user has quit.
  virtual bool handleInput(TimePoint now) = 0;
  // Draws the transport's picture, if anything that can be seen has changed or `always` is set.
  virtual void present(TimePoint now, bool always) = 0;
  // Shows a warning over the picture for a while.
  virtual void showWarning(const std::string& line, TimePoint now) = 0;

  [[nodiscard]] virtual Painter& painter() = 0;
};

}  // namespace rdv::player
