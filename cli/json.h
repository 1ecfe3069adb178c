#pragma once

#include <string>

#include "capture/screen.h"
#include "media/audio_device.h"
#include "pipeline/frame.h"
#include "pipeline/report.h"

// Reports as programs read them. Each is one line, with its newline.
namespace rdv::cli {

std::string reportJson(const Report& report);
std::string frameJson(const Frame& frame);
std::string listingJson(const capture::Listing& listing, const std::vector<AudioSourceName>& sources);

}  // namespace rdv::cli
