#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "capture/audio/sound_server.h"
#include "capture/screen.h"
#include "pipeline/report.h"

// Reports as people read them.
namespace rdv::cli {

std::string framesText(int64_t frames);
// Cut at the front to that many bytes, which are at least 3.
std::string tailOf(std::string_view text, size_t bytes);

// Without newlines.
std::string summaryText(const Report& report);
std::string progressText(const Report& report, std::string_view step, int64_t frames, double seconds);
// Lines for a report that has contents.
std::string infoText(const Report& report);

std::string listingText(const capture::Listing& listing, const std::vector<capture::AudioSourceName>& sources);

}  // namespace rdv::cli
