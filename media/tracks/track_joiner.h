#pragma once

#include <memory>

#include "core/track/track_info.h"

// Concatenates the tracks beside the main video, for jobs/join/. docs/sound.md describes the results.
namespace rdv {

// Appends one track of each part to the joined track. Call `beginPart`, `push` and `endPart` for each part in turn, and
// then `finish`.
class TrackJoiner {
 public:
  virtual ~TrackJoiner() = default;

  // `track` describes the packets of the next part, and `shift` is added to their times.
  virtual void beginPart(const Track& track, Nanoseconds shift) = 0;
  virtual void push(TrackPacket packet, const PacketCallback& callback) = 0;
  virtual void endPart(const PacketCallback& /*callback*/) {}
  virtual void finish(const PacketCallback& /*callback*/) {}
};

// `joined` describes the result, and must come from `editedTrack`.
std::unique_ptr<TrackJoiner> makeTrackJoiner(const Track& joined);

}  // namespace rdv
