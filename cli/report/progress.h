#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "pipeline/report.h"

namespace rdv::cli {

// One line on standard error that is redrawn in place. It draws nothing unless that is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(bool wanted);

  // Cheap enough for every frame.
  void show(const Report& report, std::string_view step, int64_t frames);
  // Before any other text is printed.
  void erase();
  // Before the next file.
  void restart() { step_ = {}; }

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool drawn_ = false;
  std::string_view step_;
  Clock::time_point started_;
  Clock::time_point due_;
};

}  // namespace rdv::cli
