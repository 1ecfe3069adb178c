#pragma once

#include <optional>
#include <string>

#include "core/stream.h"

// Compares the codec parameters of two tracks. A join needs one decoder to take the packets of both in turn, and
// verification needs both to play on the same speakers.
namespace rdv {

// Returns why `next` cannot be appended to `first`, or nothing if it can. The text reads like "has the sample rate
// 44100, against 48000 in", and the caller puts the names of the two tracks around it.
std::optional<std::string> codingDifference(const Track& next, const Track& first);

// Returns whether players send the channels of both tracks to the same speakers. It is also true if either track is not
// audio or does not state its format, or if their numbers of channels differ.
bool sameChannelLayout(const Track& a, const Track& b);

// Updates the header of a joined track so that it is valid for the packets of `next` too. Only FLAC needs this.
void widenCoding(Track& joined, const Track& next);

}  // namespace rdv
