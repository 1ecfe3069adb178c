#pragma once

#include <cstdint>

#include "core/stream.h"

// Keeps SMPTE start timecodes correct when a cut (pipeline/edit/cutter.cpp) removes the beginning of a recording.
namespace rdv {

// Returns whether the recording or any of its streams has a "timecode" tag.
bool hasTimecode(const Metadata& metadata);
// Advances each such tag by `frames` at `frameRate`. A tag that cannot be parsed is removed.
void advanceTimecodes(Metadata& metadata, Rational frameRate, int64_t frames);
// Advances the packet of a QuickTime timecode track by `frames`.
void advanceTimecode(TrackPacket& packet, int64_t frames);

}  // namespace rdv
