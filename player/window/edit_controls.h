// Sets the in and out points and the rectangle, and copies the commands of edits. Controls passes it their input.
#pragma once

#include <optional>
#include <string>

#include "player/playback.h"
#include "player/window/ui_state.h"

namespace rdv::player {

class EditControls {
 public:
  // Borrows the first two arguments.
  EditControls(Playback& playback, UiState& ui, EditWording wording)
      : playback_(playback), ui_(ui), wording_(std::move(wording)) {}

  // Returns whether the character was one of its own.
  bool onCharacter(char character, TimePoint now);
  // These follow the drag of a rectangle, by points of the window. A drag without motion clears the rectangle.
  void startDrag(Point point);
  void dragTo(Point point);

 private:
  void copyCommand(EditKind kind, TimePoint now);

  Playback& playback_;
  UiState& ui_;
  EditWording wording_;
  Point anchor_;  // where the drag began, in the stored picture, so that zooming during the drag does not move it
};

}  // namespace rdv::player
