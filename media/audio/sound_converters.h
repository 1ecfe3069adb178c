#pragma once

#include <map>
#include <memory>

#include "media/audio/sound_format.h"
#include "media/tracks/track_converter.h"

// The ways in which audio gets into an export. All place it by media/audio/sound_timeline.h.
namespace rdv {

// How a container is told where packets belong and which samples are hidden.
enum class SoundMarks : uint8_t {
  kExactTimes,      // MOV: times to the sample, from which the muxer makes an edit list
  kCodecDelay,      // Matroska: the track's header hides its start
  kDiscardPadding,  // Matroska without that: only the end of a packet can be hidden, or all of it
};

// Keeps the bytes of every packet.
std::unique_ptr<TrackConverter> makeSoundCopier(const Track& track, SoundMarks marks);

// Decodes the tracks, mixes them if there are several, and encodes the result without gaps. `tracks` is by the number
// that their packets have. The result starts at `start`, or else with its first sound. Only floats can be mixed.
std::unique_ptr<TrackConverter> makeSoundRecoder(const std::map<uint32_t, Track>& tracks, const SoundCoding& coding,
                                                 std::optional<Nanoseconds> start);

}  // namespace rdv
