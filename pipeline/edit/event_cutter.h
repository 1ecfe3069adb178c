#pragma once

#include <memory>

#include "media/tracks/track_cutter.h"

namespace rdv {

// Does what makeTrackCutter does, and also cuts input events, of which FFmpeg's layer knows nothing. No event outside
// the span is left in the packets.
std::unique_ptr<TrackCutter> makeCutterFor(Track& track);

}  // namespace rdv
