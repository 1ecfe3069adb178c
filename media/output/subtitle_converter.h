#pragma once

#include <memory>

#include "media/tracks/track_converter.h"

namespace rdv {

// Converts text subtitles to another codec of text, such as "ass", with their times and as much of their styles as that
// can hold. Returns null for subtitles that are no text, and where this FFmpeg lacks one of the codecs.
std::unique_ptr<TrackConverter> makeSubtitleConverter(const Track& track, const std::string& codec);

}  // namespace rdv
