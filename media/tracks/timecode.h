#pragma once

#include <cstdint>

#include "core/stream.h"

// Keeps start timecodes true when a recording loses its beginning.
namespace rdv {

// Whether the recording or any of its streams has a "timecode" tag.
bool hasTimecode(const Metadata& metadata);
// Moves each of those tags on by that many frames of that rate. A tag that is no timecode is removed.
void advanceTimecodes(Metadata& metadata, Rational frameRate, int64_t frames);
// Does the same to a packet of a timecode track.
void advanceTimecode(TrackPacket& packet, int64_t frames);

}  // namespace rdv
