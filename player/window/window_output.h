#pragma once

#include <memory>
#include <string>

#include "player/playback.h"
#include "player/video_output.h"

namespace rdv::player {

struct WindowSettings {
  std::string input;
  bool fullscreen = false;
  bool vsync = true;
};

// Throws ErrorKind::kFailed where there is no display.
std::unique_ptr<VideoOutput> makeWindowOutput(Playback& playback, const WindowSettings& settings,
                                              const Context& context);

}  // namespace rdv::player
