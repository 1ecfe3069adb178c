#pragma once

#include <string>
#include <vector>

#include "core/track/track_info.h"

namespace rdv {

// Says which tracks a job reads.
struct TrackFilter {
  bool audio = true;
  bool pointer = true;
  bool keys = true;
  bool others = true;     // Chapters count among them.
  size_t audioTrack = 0;  // If it is not 0, the audio track of this number, counted from 1, is the only one.

  static constexpr TrackFilter none() { return {false, false, false, false}; }

  // Returns whether tracks of this kind are read.
  [[nodiscard]] bool keeps(const Track& track) const {
    if (isInputTrack(track)) return isKeysTrack(track) ? keys : pointer;
    return track.kind == TrackKind::kAudio ? audio : others;
  }
  // Returns for each of a file's tracks whether it is read. Throws ErrorKind::kUsage if `audioTrack` is not among them.
  [[nodiscard]] std::vector<bool> choose(const std::vector<Track>& tracks) const;

  bool operator==(const TrackFilter&) const = default;
};

// Returns the audio tracks for a message, as in: 1 (flac, stereo, "Speakers"), 2 (aac, mono, eng).
std::string listAudioTracks(const std::vector<Track>& tracks);

}  // namespace rdv
