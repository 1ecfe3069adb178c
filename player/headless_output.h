#pragma once

#include <memory>

#include "player/playback.h"
#include "player/video_output.h"

namespace rdv::player {

// Draws each frame at its own size, where nobody sees it.
std::unique_ptr<VideoOutput> makeHeadlessOutput(Playback& playback, DeviceRequest device);

}  // namespace rdv::player
