#pragma once

#include <memory>

#include "media/tracks/track_converter.h"

// Converts text subtitles for an export whose container refuses their codec. Verification repeats the conversion to
// compare the result.
namespace rdv {

// Returns whether a packet of a mov_text track shows nothing. QuickTime fills the time between two subtitles with such
// a packet, which holds only a 16-bit text length of 0.
bool isMovTextFiller(const TrackPacket& packet);

// Returns a converter to another text codec, such as "ass". It keeps the times, and as much of the styles as that codec
// can hold. Returns null for subtitles that are not text, and if this FFmpeg lacks the decoder or the encoder.
std::unique_ptr<TrackConverter> makeSubtitleConverter(const Track& track, const std::string& codec);

}  // namespace rdv
