#pragma once

#include <optional>
#include <string>

#include "core/stream.h"

// Tells whether one decoder can take the packets of two tracks in turn.
namespace rdv {

// Returns what stands in the way, as in "has the sample rate 44100, against 48000 in". The first track's name completes
// it.
std::optional<std::string> codingDifference(const Track& next, const Track& first);

// Whether players take the channels of two tracks for the same speakers. It is true where either is no audio, or does
// not state its format.
bool sameChannelLayout(const Track& a, const Track& b);

// Makes the description of a joined track hold for the packets of `next` too.
void widenCoding(Track& joined, const Track& next);

}  // namespace rdv
