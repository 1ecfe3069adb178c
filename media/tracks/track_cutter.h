#pragma once

#include <memory>

#include "core/time_base.h"
#include "core/track/track_info.h"

// Cuts the tracks beside the main video to a span of time, for pipeline/edit/cutter.h and for joins. docs/sound.md says
// what happens to each kind of track.
namespace rdv {

// Filters the packets of one track. It may hold packets back until later ones arrive, or until `finish`.
class TrackCutter {
 public:
  virtual ~TrackCutter() = default;

  // `span` is the span to keep, as far as it is known yet. A beginning that is still unknown is given as
  // TimeSpan::kLatest. The end may be left open only if the true end cannot affect this packet.
  virtual void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) = 0;
  virtual void finish(TimeSpan span, const PacketCallback& callback) = 0;
  // Returns whether a packet that lies seconds before the span must still be pushed. Skipping it can save decoding it.
  [[nodiscard]] virtual bool needsEarlyPacket(const TrackPacket& /*packet*/) const { return true; }
};

// Returns the cutter for this kind of track, and changes `track` to describe the packets that the cutter emits.
std::unique_ptr<TrackCutter> makeTrackCutter(Track& track);

// Returns the description that a track has after a cut or a join. Its time base is one sample for audio and otherwise a
// millisecond or finer, so that it can be shifted accurately, and its header no longer states the former length.
Track editedTrack(Track track);
// Converts the packet's timestamps and duration to another time base.
void rescale(TrackPacket& packet, Rational from, Rational to);

}  // namespace rdv
