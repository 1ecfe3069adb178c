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

// From a format's name or an extension without its dot, in any letter case. Throws Fault::kUsage, naming the choices.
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
  Metadata metadata;
  int threads = 0;  // 0 is one for each core
};

// Writes frames of one size and pixel format, and the packets of the tracks, in another container. Errors do not name
// the file. A write that fails throws Fault::kFailed with the system's reason.
class Sink {
 public:
  // Borrows `descriptor`, an empty file or a pipe. Throws Fault::kFailed, before writing anything, if the kind cannot
  // hold these pixels exactly.
  Sink(int descriptor, const SinkSettings& settings);
  Sink(Sink&&) noexcept;
  Sink& operator=(Sink&&) noexcept;
  ~Sink();

  // The picture has the format of the settings and is not used after the call. Times are in the settings' time base.
  void write(const PictureView& picture, FrameTime time);
  void write(const TrackPacket& packet);
  // Without this call the output is incomplete.
  void finish();

  // For the summary, such as "gbrp repacked as bgr0"; nothing if the pixel format was kept.
  [[nodiscard]] std::optional<std::string> repacking() const;
  // What the container could not keep, each given once. Ask after `finish`.
  std::vector<std::string> takeWarnings();
  // After a write has thrown: the cause was that the reader of the pipe went away.
  [[nodiscard]] bool readerLeft() const;

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

// The pixel format in which a sink of this kind stores such pictures, as needed to read a kRaw export back.
std::string exportedPixelFormat(SinkKind kind, const PictureFormat& format);

}  // namespace rdv
