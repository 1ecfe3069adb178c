// Limits how long FFmpeg may probe a live pipe, in `guessFormat` and in SourceDemuxer. Without a limit it would read
// many seconds of the pipe before the first frame could be written.

#pragma once

#include <chrono>
#include <optional>

namespace rdv {

class ProbeDeadline {
 public:
  void start() { end_ = std::chrono::steady_clock::now() + kMaxProbeTime; }
  void cancel() { end_.reset(); }
  [[nodiscard]] bool passed() const { return end_ && std::chrono::steady_clock::now() > *end_; }

 private:
  static constexpr std::chrono::milliseconds kMaxProbeTime{700};

  std::optional<std::chrono::steady_clock::time_point> end_;
};

}  // namespace rdv
