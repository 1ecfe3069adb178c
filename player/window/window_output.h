// The VideoOutput that users see: a window with the picture, the overlays, and control by keys and mouse. It redraws
// only when something visible has changed.
#pragma once

#include <memory>
#include <string>

#include "player/edit/edit.h"
#include "player/playback.h"
#include "player/video_output.h"

namespace rdv::player {

struct WindowSettings {
  std::string input;  // The title and the names of stills are made from it.
  bool fullscreen = false;
  bool vsync = true;
  bool showInput = false;
  EditWording editWording;
};

// Throws ErrorKind::kFailed if there is no display.
std::unique_ptr<VideoOutput> makeWindowOutput(Playback& playback, const WindowSettings& settings,
                                              const Context& context);

}  // namespace rdv::player
