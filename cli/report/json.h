#pragma once

#include <string>

#include "capture/audio/sound_server.h"
#include "capture/screen.h"
#include "pipeline/report.h"
#include "stream/frame.h"

// Reports as programs read them. Each is one line, with its newline.
namespace rdv::cli {

std::string reportJson(const Report& report);
std::string frameJson(const Frame& frame);
std::string listingJson(const capture::Listing& listing, const std::vector<capture::AudioSourceName>& sources);

}  // namespace rdv::cli
