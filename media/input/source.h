#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/stream.h"
#include "media/input/demux/image_sequence.h"
#include "media/input/source_frame.h"
#include "media/input/source_options.h"

namespace rdv {

using SourceItem = std::variant<SourceFrame, TrackPacket>;

// Reads the first video stream of a local file, a FIFO, an image sequence or standard input ("-"), with all other
// streams as tracks. Errors name the file.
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
  [[nodiscard]] bool lossy() const;  // the video codec has thrown detail away, so an exact copy may well be larger

  // Gives frames in the order shown and packets in the order stored, starting with a frame; nothing at the end. If the
  // input was damaged, it first gives all that can be decoded and then throws ErrorKind::kDamaged (ErrorKind::kFailed
  // if the system could not read).
  std::optional<SourceItem> next();

  // Lines that the user should see, each given once. Ask after opening and again at the end.
  std::vector<std::string> takeWarnings();
  std::vector<std::string> takeNotes();
  // Names the parts of the input that cannot be given, as far as it has been read.
  [[nodiscard]] const std::vector<std::string>& losses() const;
  // Whether the input has audio, even if the options leave it out.
  [[nodiscard]] bool hasAudio() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace rdv
