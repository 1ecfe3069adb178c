#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "capture/audio/sound_server.h"
#include "capture/screen.h"
#include "pipeline/context.h"
#include "pipeline/report.h"

// Formats what the tools print for people to read. cli/report/json.h has the same for programs.
namespace rdv::cli {

// Returns "1 frame", "2 frames" and so on.
std::string framesText(int64_t frames);
// Shortens text that is longer than `bytes`, which must be at least 3, by replacing its start with "...".
std::string truncateStart(std::string_view text, size_t bytes);

// Returns the line that sums up a finished job, without a newline.
std::string summaryText(const Report& report);
// Returns the progress line without the file's name. `frames` and `seconds` count from the start of the step.
std::string progressText(const Report& report, Step step, int64_t frames, double seconds);
// Returns the lines that --info prints. The report must have `contents`.
std::string infoText(const Report& report);

// Returns the lines that rdvrec --list prints. Each starts with the flag that selects its source.
std::string listingText(const capture::Listing& listing, const std::vector<capture::AudioSourceName>& sources);

}  // namespace rdv::cli
