#pragma once

#include <string>
#include <vector>

#include "media/tracks/track_info.h"

namespace rdv {

// Turns the packets of a track into those that an export can hold.
class TrackConverter {
 public:
  virtual ~TrackConverter() = default;

  // Describes the packets that come out.
  [[nodiscard]] virtual Track track() const = 0;
  virtual void convert(const TrackPacket& packet, const PacketCallback& callback) = 0;
  virtual void finish(const PacketCallback& /*callback*/) {}
  // After `finish`: says what went missing on the way, if anything did.
  [[nodiscard]] virtual std::string loss() const { return ""; }
};

}  // namespace rdv
