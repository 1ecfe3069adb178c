#pragma once

#include "media/tracks/track_cutter.h"

// The TrackCutter for audio, which makeTrackCutter chooses. docs/sound.md describes the results.
namespace rdv {

// Returns a cutter that cuts an audio track to the sample. Packets that lie wholly inside the span stay as they are.
//
// - For PCM and FLAC, the packet at each end is encoded again with only the samples inside the span.
// - Any other lossless codec becomes PCM, since its packets cannot be shortened.
// - For a lossy codec, the packet at each end stays whole, and so do a few packets before the span that the decoder
//   needs as pre-roll. The samples outside the span are marked as hidden.
//
// Changes `track` to describe the packets that the cutter emits.
// With `erases`, lossy sound becomes PCM, since its packets would hold hidden samples from outside the span.
std::unique_ptr<TrackCutter> makeSoundCutter(Track& track, bool erases = false);

}  // namespace rdv
