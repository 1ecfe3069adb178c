// Formats the text that the window shows in its title, its timeline and its statistics.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "player/playback.h"
#include "player/window/ui_state.h"

namespace rdv::player {

// The rows of a table, each with a name and a value.
using Rows = std::vector<std::pair<std::string, std::string>>;

// Formats a time as "1:02.500" or "1:00:02.500".
std::string timeText(Nanoseconds time);
// Returns a text such as "frame 75  0:02.500 / 0:10.000".
std::string positionText(Playback& playback);
// Returns the time and the texts of the bookmarks that lie there, such as "0:02.500  logged in / cart".
std::string bookmarkText(const std::vector<Bookmark>& bookmarks, Nanoseconds time);
std::string audioText(const Track* track, const UiState& ui);
Rows statisticsRows(Playback& playback, const UiState& ui, const std::string& renderer, size_t uploadedBytes);

}  // namespace rdv::player
