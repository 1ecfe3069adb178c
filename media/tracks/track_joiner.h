#pragma once

#include <memory>

#include "media/tracks/track_info.h"

namespace rdv {

// Appends the packets of one track of each part to a joined track, which is described as by `editedTrack`.
class TrackJoiner {
 public:
  virtual ~TrackJoiner() = default;

  // The part's packets, which `track` describes, become later by `shift`.
  virtual void beginPart(const Track& track, Nanoseconds shift) = 0;
  virtual void push(TrackPacket packet, const PacketCallback& callback) = 0;
  virtual void endPart(const PacketCallback& /*callback*/) {}
  virtual void finish(const PacketCallback& /*callback*/) {}
};

std::unique_ptr<TrackJoiner> makeTrackJoiner(const Track& joined);

}  // namespace rdv
