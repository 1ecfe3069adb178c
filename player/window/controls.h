#pragma once

#include <functional>
#include <string>

#include "player/playback.h"
#include "player/window/panel.h"
#include "player/window/window.h"

namespace rdv::player {

// Turns keys and the mouse into commands.
class Controls {
 public:
  // Borrows all. `saveStill` gives a line that says what it did.
  Controls(Window& window, Playback& playback, Panel& panel, std::function<std::string()> saveStill)
      : window_(window), playback_(playback), panel_(panel), saveStill_(std::move(saveStill)) {}

  void handle(const SDL_Event& event, Moment now);
  [[nodiscard]] bool quitting() const { return quitting_; }

 private:
  void onKey(const SDL_Keysym& key);
  bool onTransportCharacter(char character);
  bool onSoundCharacter(char character);
  void onCharacter(char character);
  void onWindow(const SDL_WindowEvent& window);
  void onButton(const SDL_MouseButtonEvent& button);
  void onMotion(const SDL_MouseMotionEvent& motion);
  void seekBy(Nanoseconds time);
  void changeSpeed(double speed);
  void showTimeline(std::chrono::milliseconds time) {
    panel_.timelineUntil = std::max(panel_.timelineUntil, now_ + time);
  }
  [[nodiscard]] TimelineShape timeline() const { return TimelineShape::in(window_.size(), window_.density()); }
  [[nodiscard]] Point pointerOrMiddle() const;

  Window& window_;
  Playback& playback_;
  Panel& panel_;
  std::function<std::string()> saveStill_;
  Moment now_;
  Uint32 placed_ = 0;  // when the window last was, by SDL's clock
  bool panning_ = false;
  bool resumes_ = false;  // after scrubbing
  bool quitting_ = false;
};

}  // namespace rdv::player
