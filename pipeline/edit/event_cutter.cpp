#include "pipeline/edit/event_cutter.h"

#include "stream/events/event_packet.h"

namespace rdv {
namespace {

class EventCutter final : public TrackCutter {
 public:
  explicit EventCutter(Rational timeBase) : timeBase_(timeBase) {}

  void push(TrackPacket packet, TimeSpan span, const PacketCallback& callback) override {
    const std::optional<EventPacket> part = cutEventPacket(parseEventPacket(packet, timeBase_), span);
    if (part) callback(toTrackPacket(*part, packet.track, timeBase_));
  }
  void finish(TimeSpan /*span*/, const PacketCallback& /*callback*/) override {}
  [[nodiscard]] bool needsEarlyPacket(const TrackPacket& /*packet*/) const override { return false; }

 private:
  Rational timeBase_;
};

}  // namespace

std::unique_ptr<TrackCutter> makeCutterFor(Track& track) {
  return isInputTrack(track) ? std::make_unique<EventCutter>(track.timeBase) : makeTrackCutter(track);
}

}  // namespace rdv
