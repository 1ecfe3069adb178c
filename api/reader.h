#pragma once

#include <optional>

#include "api/caller_planes.h"
#include "api/track_reader.h"
#include "embed/frame_reader.h"

namespace rdv::api {

// Does the work of the rdv_reader calls. Its errors do not name the file.
class Reader {
 public:
  static RuntimeOptions parseOptions(const char* options);

  Reader(embed::Source source, const RuntimeOptions& options);

  // The name is empty unless the reader was opened by a path.
  [[nodiscard]] const std::string& name() const { return frames_.name(); }
  [[nodiscard]] rdv_info info() const;

  [[nodiscard]] embed::FrameReader& frames() { return frames_; }
  [[nodiscard]] const embed::FrameReader& frames() const { return frames_; }
  // Throws ErrorKind::kUsage unless the caller's frame has the size of frame `number`, and valid planes.
  embed::Destination destinationFor(int64_t number, const rdv_frame& frame);

  [[nodiscard]] const rdv_track& track(int32_t number) const { return tracks_.track(number); }
  std::optional<rdv_packet> nextPacket() { return tracks_.nextPacket(); }
  void seekPackets(int64_t frame);

 private:
  embed::FrameReader frames_;
  TrackReader tracks_;
  CallerPlanes planes_;
};

// Gives the caller's frame the times and the flags of the frame that has been read into its planes.
void describeFilled(const embed::Destination& destination, rdv_frame& frame);

}  // namespace rdv::api
