#pragma once

#include <string>
#include <vector>

#include "core/track/track_info.h"

// The interface through which an export (media/output/export_tracks.h) converts sound, subtitles and further video.
namespace rdv {

// Turns the packets of a track into packets that the export's container can hold.
class TrackConverter {
 public:
  virtual ~TrackConverter() = default;

  // Describes the packets that the converter emits.
  [[nodiscard]] virtual Track track() const = 0;
  virtual void convert(const TrackPacket& packet, const PacketCallback& callback) = 0;
  // Emits the packets that are still buffered.
  virtual void finish(const PacketCallback& /*callback*/) {}
  // Returns what the conversion lost, for a warning, or an empty text. Call it after `finish`.
  [[nodiscard]] virtual std::string loss() const { return ""; }
};

}  // namespace rdv
