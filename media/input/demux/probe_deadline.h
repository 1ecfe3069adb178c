#pragma once

#include <chrono>
#include <optional>

namespace rdv {

// Limits how long FFmpeg may probe a live pipe. Without a limit it would read many seconds of the pipe before the
// first frame could be written.
class ProbeDeadline {
 public:
  void start() { end_ = std::chrono::steady_clock::now() + kLongestProbe; }
  void cancel() { end_.reset(); }
  [[nodiscard]] bool passed() const { return end_ && std::chrono::steady_clock::now() > *end_; }

 private:
  static constexpr std::chrono::milliseconds kLongestProbe{700};

  std::optional<std::chrono::steady_clock::time_point> end_;
};

}  // namespace rdv
