#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "capture/screen.h"
#include "media/audio_device.h"
#include "pipeline/report.h"

// Reports as people read them.
namespace rdv::cli {

// Without newlines.
std::string summaryText(const Report& report);
std::string progressText(const Report& report, std::string_view step, int64_t frames, double seconds);
// Lines for a report that has contents.
std::string infoText(const Report& report);

std::string listingText(const capture::Listing& listing, const std::vector<AudioSourceName>& sources);

}  // namespace rdv::cli
