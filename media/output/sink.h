#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stream.h"

namespace rdv {

// The last three are for sharing, and lossy. A kPng sink takes one frame, so a sequence is one sink for each file.
enum class SinkKind : uint8_t { kMkv, kNut, kMov, kAvi, kApng, kPng, kY4m, kRaw, kMp4, kWebm, kGif };

// From a format's name or an extension without its dot, in any letter case. Throws ErrorKind::kUsage, naming the
// choices.
SinkKind sinkKindNamed(std::string_view name);
// Of a path whose extension is that of a kind.
std::optional<SinkKind> sinkKindOfPath(const std::string& path);
std::string_view extensionOf(SinkKind kind);  // without the dot

bool isForSharing(SinkKind kind);
// The pixel format into which pictures must be converted for such a kind, unless the user has named one.
std::string sharedPixelFormat(SinkKind kind, const PixelLayout& layout);

struct SinkSettings {
  SinkKind kind = SinkKind::kMkv;
  VideoDescription video;
  Metadata metadata;  // with only such tracks as the kind holds; see media/output/export_tracks.h
  int threads = 0;    // 0 is one for each core
  // These two are on the clock of the tracks and chapters. The frames' own times count only from the first of them.
  Nanoseconds origin = 0;  // becomes time 0
  Nanoseconds firstPicture = 0;
  std::optional<Rational> tick;  // of the video in the export, if not its time base
};

// Writes frames of one size and pixel format, and the packets of the tracks, in another container. Errors do not name
// the file. A write that fails throws ErrorKind::kFailed with the system's reason.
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
  // The picture is not used after the call.
  void write(const PictureView& picture, FrameTime time, const FrameExtras& extras = {});
  void write(const TrackPacket& packet);
  // Without this call the output is incomplete.
  void finish();

  // Ask for these after `finish`. The losses say what the container could not keep, and the notes what is routine, such
  // as "gbrp repacked as bgr0".
  [[nodiscard]] const std::vector<std::string>& losses() const;
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

// Whether the kind has a place for any track.
bool holdsTracks(SinkKind kind);
// Whether it keeps the steps between frames, and whether its first frame may also come later than time 0.
bool keepsTimes(SinkKind kind);
bool keepsStartTime(SinkKind kind);

// Whether frames that are described as `next` cannot follow the others in one file of this kind, because their size or
// pixel format would differ there, or what the file says once about how its pixels look.
bool needsNewFile(SinkKind kind, const VideoDescription& first, const VideoDescription& next);

// The pixel format in which a sink of this kind stores such pictures, as needed to read a kRaw export back.
std::string exportedPixelFormat(SinkKind kind, const PictureFormat& format);

}  // namespace rdv
