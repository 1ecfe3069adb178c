#pragma once

#include <string>

#include "capture/audio/sound_server.h"
#include "capture/screen.h"
#include "core/event.h"
#include "pipeline/report.h"
#include "stream/frame.h"

// Formats what the tools print for programs to read, with --json, --timestamps and --events. Each function returns one
// line of JSON, including its newline. docs/commands.md lists the keys.
namespace rdv::cli {

std::string reportJson(const Report& report);
std::string frameJson(const Frame& frame);
std::string eventJson(const Event& event, int64_t frame);
std::string listingJson(const capture::Listing& listing, const std::vector<capture::AudioSourceName>& sources);

}  // namespace rdv::cli
