// Reads the samples of one PulseAudio source, such as a microphone. Microphones has one for each audio track.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/audio/sound_server.h"
#include "capture/stop_detector.h"

struct pa_stream;

namespace rdv::capture {

struct SoundBlock {
  std::vector<int16_t> samples;                 // with the channels interleaved
  std::chrono::steady_clock::time_point start;  // when the first sample was captured; measured, so it jitters
  bool followsGap = false;                      // The block does not continue the one before.
};

// The stream is pinned to its source: the server may not move it when the source goes away or the default changes.
// Sound from a time in which the process was stopped is left out.
class AudioSource {
 public:
  static constexpr int kRate = 48'000;
  static constexpr int kChannels = 2;

  // "default" is the source that is the server's default now. Throws ErrorKind::kFailed.
  explicit AudioSource(const std::string& name);

  // Returns nothing if no sound arrives before the timeout. Throws ErrorKind::kFailed once the source has gone.
  std::optional<SoundBlock> read(std::chrono::milliseconds timeout);

 private:
  void connect();
  [[nodiscard]] std::chrono::microseconds ageOfNextSample(size_t bytes) const;
  bool wasInterrupted();

  SoundServer server_;
  std::string name_;  // the source's own name, never an alias
  StopDetector stops_;
  std::chrono::steady_clock::time_point lastRead_ = std::chrono::steady_clock::now();
  std::shared_ptr<pa_stream> stream_;
  bool gap_ = true;  // The next block follows a gap.
};

}  // namespace rdv::capture
