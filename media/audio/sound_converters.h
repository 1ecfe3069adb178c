#pragma once

#include <map>
#include <memory>

#include "media/audio/sound_format.h"
#include "media/tracks/track_converter.h"

// The two ways in which media/output/export_tracks.cpp puts an audio track into an export: copying its packets, or
// decoding and encoding it again. Both take the positions of the packets from SoundTimeline.
namespace rdv {

// Says how a container is told where the packets belong and which of their samples are hidden.
enum class HiddenSampleMarks : uint8_t {
  kExactTimes,      // Timestamps are exact to the sample. The MOV muxer makes an edit list from them.
  kCodecDelay,      // Matroska's codec delay, in the track's header, hides the start.
  kDiscardPadding,  // Without a codec delay, Matroska can hide only the end of a packet, or all of it.
};

// Returns what a track has lost in being encoded again, for a warning, or an empty text.
std::string describeSoundLoss(int64_t undecodablePackets, int64_t overlappingSamples, int rate);

// Returns a converter that keeps the data of every packet, and changes only timestamps and marks of hidden samples.
std::unique_ptr<TrackConverter> makeSoundCopier(const Track& track, HiddenSampleMarks marks);

// Returns a converter that decodes the tracks, mixes them if there are several, and encodes the result without gaps.
// `tracks` is keyed by the track number in the packets. The result starts at `start`, or else with its first sound.
// Mixing requires a coding with float samples.
std::unique_ptr<TrackConverter> makeSoundRecoder(const std::map<uint32_t, Track>& tracks, const SoundCoding& coding,
                                                 std::optional<Nanoseconds> start);

}  // namespace rdv
