#pragma once

#include "media/tracks/track_cutter.h"

namespace rdv {

// Cuts an audio track to the sample. Packets that lie wholly inside the span are kept as they are.
//
// - Of PCM and FLAC, the two packets at the ends are encoded again with only the samples that are kept.
// - Any other lossless codec becomes PCM, since its packets cannot be shortened.
// - A lossy codec keeps the two packets whole, and a few before them that its decoder needs. Their unwanted samples are
//   marked as hidden.
//
// It changes `track` to describe the packets that the cutter gives.
std::unique_ptr<TrackCutter> makeSoundCutter(Track& track);

}  // namespace rdv
