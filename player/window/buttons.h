// The buttons that show with the timeline. Each stands for a key, so Controls handles a click as that character.
#pragma once

#include <string>
#include <vector>

#include "player/playback.h"
#include "player/window/pen.h"
#include "player/window/ui_state.h"

namespace rdv::player {

struct Button {
  enum class Icon : uint8_t { kNone, kPlay, kPause, kSound, kMuted };

  Rect rect;
  char character = 0;
  std::string tip;
  std::string label;
  Icon icon = Icon::kNone;
  bool enabled = true;
};

// Returns the buttons of the timeline's first row, as many as leave room for the time, and then those of the edits.
std::vector<Button> layOutButtons(const TimelineLayout& layout, Playback& playback, const UiState& ui);
// Returns null if no button lies there.
const Button* buttonAt(const std::vector<Button>& buttons, std::optional<Point> point);
void drawButton(Pen& pen, const Button& button, bool hovered);

}  // namespace rdv::player
