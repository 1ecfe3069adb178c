#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "media/output/sink.h"

// Says what a kind of export cannot keep of a video and its metadata.
namespace rdv {

// Returns a sentence for each part of the settings, other than a track, that the kind has no place for.
std::vector<std::string> lossesOf(const SinkSettings& settings);

// Whether side data of this name goes into an export for sharing, which carries only what players act on.
bool isShared(std::string_view name);
bool keepsFrameSideData(SinkKind kind, std::string_view name);
// Returns the rest of a sentence whose subject is the kind.
std::string lostSideDataText(std::string_view name);

}  // namespace rdv
