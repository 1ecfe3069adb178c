#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "pipeline/context.h"
#include "pipeline/report.h"

// The progress display that the Console shows while a job runs.
namespace rdv::cli {

// Draws one line on standard error, and redraws it in place. It draws nothing unless that is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(bool wanted);

  // May be called for every frame, since it redraws at most ten times a second.
  void show(const Report& report, Step step, int64_t frames);
  // Must be called before any other text is printed.
  void erase();
  // Call this before the next file, so that its speed is measured afresh.
  void restart() { step_ = {}; }

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  std::optional<Step> step_;
  Clock::time_point stepStart_;
  Clock::time_point nextRedraw_;
};

}  // namespace rdv::cli
