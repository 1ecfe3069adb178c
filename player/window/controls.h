// Turns SDL's key and mouse events into commands for the transport, the sound and the view. The window's output passes
// it each event. keys.cpp and docs/player.md list the keys.
#pragma once

#include <functional>
#include <string>

#include "player/playback.h"
#include "player/window/edit_controls.h"
#include "player/window/ui_state.h"
#include "player/window/window.h"

namespace rdv::player {

class Controls {
 public:
  // Borrows the first three arguments. `saveStill` saves the frame on screen, and returns a message for the user.
  Controls(Window& window, Playback& playback, UiState& ui, std::function<std::string()> saveStill,
           EditWording editWording)
      : window_(window),
        playback_(playback),
        ui_(ui),
        saveStill_(std::move(saveStill)),
        edits_(playback, ui, std::move(editWording)) {}

  void handle(const SDL_Event& event, TimePoint now);
  // Brings the list of bookmarks up to date with the window and the playhead, and returns them.
  const std::vector<Bookmark>& updateList();
  [[nodiscard]] TimelineLayout timeline() const {
    return TimelineLayout::in(window_.size(), window_.density(), !ui_.selection.empty());
  }
  [[nodiscard]] bool quitting() const { return quitting_; }

 private:
  void onKey(const SDL_Keysym& key);
  // These two return whether the character was one of theirs.
  bool onTransportCharacter(char character);
  bool onSoundCharacter(char character);
  void onCharacter(char character);
  void onWindow(const SDL_WindowEvent& window);
  void onButton(const SDL_MouseButtonEvent& button);
  // Returns whether the event starts or ends the drag of a rectangle.
  bool onSelectingButton(const SDL_MouseButtonEvent& button);
  // Returns whether a button or a list took the click.
  bool clickWidget(Point point);
  void onMotion(const SDL_MouseMotionEvent& motion);
  void onWheel(const SDL_MouseWheelEvent& wheel);
  void jumpTo(const Bookmark& bookmark);
  void stepBookmark(bool forwards);
  void toggleInput();
  void nextSubtitles();
  void seekBy(Nanoseconds time);
  void changeSpeed(double speed);
  void showTimeline(std::chrono::milliseconds time) { ui_.timelineUntil = std::max(ui_.timelineUntil, now_ + time); }
  [[nodiscard]] Point pointerOrMiddle() const;

  Window& window_;
  Playback& playback_;
  UiState& ui_;
  std::function<std::string()> saveStill_;
  EditControls edits_;
  TimePoint now_;
  Uint32 placedAt_ = 0;     // when the window was last shown or resized, by SDL's clock
  bool shiftHeld_ = false;  // at the event that is being handled; SDL's own state may be that of a later one
  bool panning_ = false;
  bool resumeAfterScrub_ = false;  // Playing goes on when the drag on the timeline ends.
  bool quitting_ = false;
};

}  // namespace rdv::player
