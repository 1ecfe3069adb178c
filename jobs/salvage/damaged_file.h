#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/reader.h"
#include "pipeline/context.h"
#include "platform/files/descriptor.h"

// Scans a damaged .rdv file for the salvage jobs, and copies its undamaged packets into a new file.
namespace rdv {

// Describes what is left of one recording. A file holds several if they were written end to end.
struct RecordingRemains {
  uint64_t offset = 0;  // where it starts in the file, in bytes
  int64_t frames = 0;
  size_t descriptions = 0;             // the number of video descriptions, including the first
  std::optional<FrameTime> trackSpan;  // the time that the track packets cover, in microseconds; empty without any
  std::vector<Loss> losses;
  bool hasKeys = false;

  [[nodiscard]] bool usable() const { return frames > 0 || trackSpan; }
};

// Holds an .rdv file that is to be salvaged. A pipe is copied into a temporary file. Errors name the file.
class DamagedFile {
 public:
  // Reads the whole file once, without decoding it.
  explicit DamagedFile(const std::string& path);

  [[nodiscard]] const std::string& readablePath() const { return readablePath_; }
  [[nodiscard]] const std::vector<RecordingRemains>& recordings() const { return recordings_; }

  // Writes a usable recording to the descriptor as a finished .rdv file, and counts its frames and bytes in `report`.
  void copy(const RecordingRemains& recording, int descriptor, const Context& context, Report& report) const;

 private:
  void findRecordings();

  std::string name_;
  std::string readablePath_;
  Descriptor temporary_;
  std::unique_ptr<ByteSource> source_;
  std::vector<RecordingRemains> recordings_;
};

}  // namespace rdv
