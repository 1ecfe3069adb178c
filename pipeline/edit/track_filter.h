#pragma once

#include "core/track/track_info.h"

namespace rdv {

// Says which tracks a job reads.
struct TrackFilter {
  bool audio = true;
  bool pointer = true;
  bool keys = true;
  bool others = true;  // Chapters count among them.

  static constexpr TrackFilter none() { return {false, false, false, false}; }

  [[nodiscard]] bool keeps(const Track& track) const {
    if (isInputTrack(track)) return isKeysTrack(track) ? keys : pointer;
    return track.kind == TrackKind::kAudio ? audio : others;
  }

  bool operator==(const TrackFilter&) const = default;
};

}  // namespace rdv
