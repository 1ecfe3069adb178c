// The VideoOutput for playing without a window, which tests, benchmarks and screenshots use.
#pragma once

#include <memory>

#include "player/playback.h"
#include "player/video_output.h"

namespace rdv::player {

// Returns an output that draws each frame at its own size into an off-screen texture.
std::unique_ptr<VideoOutput> makeHeadlessOutput(Playback& playback, DeviceRequest device);

}  // namespace rdv::player
