#pragma once

#include <string>
#include <utility>
#include <vector>

#include "player/playback.h"
#include "player/window/panel.h"

// The words that a window shows.
namespace rdv::player {

using Rows = std::vector<std::pair<std::string, std::string>>;

// "1:02.500" or "1:00:02.500".
std::string timeText(Nanoseconds time);
// "frame 75  0:02.500 / 0:10.000".
std::string positionText(Playback& playback);
std::string audioText(const Track* track, const Panel& panel);
Rows statisticsOf(Playback& playback, const Panel& panel, const std::string& renderer, size_t uploadedBytes);

}  // namespace rdv::player
