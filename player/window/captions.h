// Formats the text that the window shows in its title, its timeline and its statistics.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "player/playback.h"
#include "player/time_text.h"
#include "player/window/ui_state.h"

namespace rdv::player {

inline constexpr std::string_view kLiveText = "live";

// The rows of a table, each with a name and a value.
using Rows = std::vector<std::pair<std::string, std::string>>;

// Returns a text such as "frame 75  0:02.500 / 0:10.000".
std::string positionText(Playback& playback);
// Returns the time and the texts of the bookmarks that lie there, such as "0:02.500  logged in / cart".
std::string bookmarkText(const std::vector<Bookmark>& bookmarks, Nanoseconds time);
std::string audioText(const Track* track, const UiState& ui);
std::string subtitleTrackText(const Track* track);
// Returns "live", or a text such as "0:12 behind". It is empty unless the recording is live.
std::string liveText(Playback& playback);
Rows statisticsRows(Playback& playback, const UiState& ui, const std::string& renderer, size_t uploadedBytes);

}  // namespace rdv::player
