#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "media/output/sink.h"

// Says what a kind of export cannot keep of a video and its metadata. Sink collects these sentences as warnings.
namespace rdv {

// Returns a sentence for each setting that this kind of export cannot store. ExportTracks reports on the tracks.
std::vector<std::string> listLosses(const SinkSettings& settings);

// Returns whether side data of this name goes into an export for sharing, which carries only what players act on.
bool isKeptForSharing(std::string_view name);
// Returns whether this kind of export keeps side data of this name when it belongs to a single frame.
bool keepsFrameSideData(SinkKind kind, std::string_view name);
// Returns the warning for lost side data. The caller puts the output's file extension in front of it.
std::string lostSideDataText(std::string_view name);

}  // namespace rdv
