#pragma once

#include "core/track/placed_packet.h"

namespace rdv::gst {

// Counts the samples of a packet for SoundPlacer, without decoding it. The count is exact where the codec's framing
// gives it, and otherwise comes from the stated duration. The track must have a sample rate.
PlacedPacket measureSound(const Track& track, TrackPacket packet);

}  // namespace rdv::gst
