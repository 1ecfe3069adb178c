#pragma once

#include <memory>

#include "core/time_base.h"
#include "media/tracks/track_info.h"

namespace rdv {

// Cuts one track to a span of time.
class TrackCutter {
 public:
  virtual ~TrackCutter() = default;

  // `span` is the part as far as it is known: an end that is still unknown must not concern this packet. While the
  // beginning is unknown, it is TimeSpan::kLatest.
  virtual void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) = 0;
  virtual void finish(TimeSpan span, const PacketCallback& callback) = 0;
  // Whether a packet that lies seconds before the part must still be pushed, which may mean decoding it.
  [[nodiscard]] virtual bool needsEarly(const TrackPacket& /*packet*/) const { return true; }
};

// Changes `track` to describe the packets that the cutter gives.
std::unique_ptr<TrackCutter> makeTrackCutter(Track& track);

// Returns the track's description for a cut or a join. Its time base is fine enough to move it by any amount, and
// nothing in it tells of its former length.
Track editedTrack(Track track);
// Gives a packet another time base.
void rescale(TrackPacket& packet, Rational from, Rational to);

}  // namespace rdv
