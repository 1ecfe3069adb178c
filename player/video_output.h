#pragma once

#include <optional>
#include <string>

#include "player/draw/painter.h"
#include "player/play/clock.h"

namespace rdv::player {

// Where playing is seen: a window, or nowhere. Its OpenGL context is current while it lives.
class VideoOutput {
 public:
  virtual ~VideoOutput() = default;

  // Safe on any thread.
  virtual void wake() = 0;
  // Returns when woken, at that moment, or when the user has done something.
  virtual void wait(std::optional<Moment> until) = 0;
  // Carries out what the user has asked for. False to quit.
  virtual bool control(Moment now) = 0;
  // Draws the transport's shot, if anything that can be seen has changed or `always` is set.
  virtual void present(Moment now, bool always) = 0;
  virtual void announce(const std::string& line, Moment now) = 0;

  [[nodiscard]] virtual Painter& painter() = 0;
};

}  // namespace rdv::player
