// Reads any video that FFmpeg can read. This is the entry to media/input/; pipeline/read/ and the benchmark use it, and
// docs/media.md describes its behaviour. It includes nothing of FFmpeg.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/stream.h"
#include "media/input/source_frame.h"
#include "media/input/source_options.h"

namespace rdv {

using SourceItem = std::variant<SourceFrame, TrackPacket>;

// Decodes the first video stream of a local file, a FIFO, an image sequence or standard input ("-"), and returns all
// other streams as tracks of undecoded packets. Errors name the file.
class Source {
 public:
  // Decodes the first frame. Throws ErrorKind::kFailed if the input cannot be read or has no video frame.
  explicit Source(const std::string& path, const SourceOptions& options = {});
  Source(Source&&) noexcept;
  Source& operator=(Source&&) noexcept;
  ~Source();

  [[nodiscard]] const VideoDescription& firstDescription() const;
  [[nodiscard]] int64_t firstPts() const;
  [[nodiscard]] const Metadata& metadata() const;
  [[nodiscard]] SourceHints hints() const;
  [[nodiscard]] std::string codecName() const;
  // Returns true only if the video is known to be lossy, so that an exact copy may well be larger.
  [[nodiscard]] bool lossy() const;

  // Returns frames in presentation order and packets in stored order, starting with a frame, and nothing at the end. If
  // the input is damaged, it first returns all that can be decoded and then throws ErrorKind::kDamaged. It throws
  // ErrorKind::kFailed if a read fails.
  std::optional<SourceItem> next();

  // These return messages for the user, each only once. Call them after opening and again at the end.
  std::vector<std::string> takeWarnings();
  std::vector<std::string> takeNotes();
  // Names the parts of the input that cannot be stored, as far as the input has been read.
  [[nodiscard]] const std::vector<std::string>& losses() const;
  // Returns whether the input has audio, even if the options leave it out.
  [[nodiscard]] bool hasAudio() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace rdv
