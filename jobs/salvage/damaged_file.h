#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/reader.h"
#include "pipeline/context.h"
#include "platform/files/descriptor.h"

namespace rdv {

// What is left of one of the recordings that a file holds end to end.
struct Remains {
  uint64_t offset = 0;
  int64_t frames = 0;
  size_t descriptions = 0;                // how often the video is described anew, the first time included
  std::optional<FrameTime> trackPackets;  // the span of their times, in microseconds
  std::vector<Loss> losses;

  [[nodiscard]] bool usable() const { return frames > 0 || trackPackets; }
};

// An .rdv file that is to be salvaged. A pipe is copied into a temporary file. Errors name the file.
class DamagedFile {
 public:
  // Reads the whole file once, without decoding it.
  explicit DamagedFile(const std::string& path);

  [[nodiscard]] const std::string& readablePath() const { return readablePath_; }
  [[nodiscard]] const std::vector<Remains>& recordings() const { return recordings_; }

  // Writes a finished .rdv file of a usable recording, and counts its frames and bytes in `report`.
  void copy(const Remains& recording, int descriptor, const Context& context, Report& report) const;

 private:
  void findRecordings();

  std::string name_;
  std::string readablePath_;
  Descriptor temporary_;
  std::unique_ptr<ByteSource> source_;
  std::vector<Remains> recordings_;
};

}  // namespace rdv
