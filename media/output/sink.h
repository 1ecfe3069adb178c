#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/stream.h"
#include "media/output/sink_kinds.h"

// The writing end of an export: it encodes frames with FFmpeg and muxes them with the tracks into a file of another
// format. The export job (jobs/export/) and the player's still pictures use it.
namespace rdv {

struct SinkSettings {
  SinkKind kind = SinkKind::kMkv;
  VideoDescription video;
  Metadata metadata;  // has only tracks that the kind can hold; see media/output/export_tracks.h
  int threads = 0;    // 0 means one for each core
  // These two are times on the clock of the tracks and chapters. All frames are shifted so that the first one starts at
  // `firstPicture`.
  Nanoseconds origin = 0;  // becomes time 0 of the export
  Nanoseconds firstPicture = 0;
  std::optional<Rational> tick;  // the time base of the exported video; by default that of `video`
  // A kPng sink takes only one frame, unless this is set. It then receives the file of each frame, in order, though
  // perhaps only during a later call. Nothing is written to the descriptor.
  std::function<void(std::span<const uint8_t> image)> onImage;
};

// Writes one file, with frames of one size and stored pixel format. Errors do not name the file. A write that fails
// throws ErrorKind::kFailed with the system's reason.
class Sink {
 public:
  // Borrows `descriptor`, an empty file or a pipe. Throws ErrorKind::kFailed, before writing anything, if the kind
  // cannot hold these pixels exactly.
  Sink(int descriptor, const SinkSettings& settings);
  Sink(Sink&&) noexcept;
  Sink& operator=(Sink&&) noexcept;
  ~Sink();

  // Describes the frames that follow. They must have the same size, and repack into the same pixel format.
  void describe(const VideoDescription& video);
  // The picture need only be valid during the call. With `repeat`, it is known to equal the one before.
  void write(const PictureView& picture, FrameTime time, const FrameExtras& extras = {}, bool repeat = false);
  void write(const TrackPacket& packet);
  // Without this call the output is incomplete.
  void finish();

  // Call these after `finish`. The losses are warnings of what the container could not keep. The notes report routine
  // changes, such as "gbrp repacked as bgr0".
  [[nodiscard]] const std::vector<std::string>& losses() const;
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace rdv
