// The playback clock, which maps the system's monotonic time to a position in the recording. Transport owns it, and
// picture and sound both follow it. It never reads the system's clock, so tests can supply any time.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/time.h"

namespace rdv::player {

using TimePoint = std::chrono::steady_clock::time_point;

class Clock {
 public:
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] double speed() const { return speed_; }

  [[nodiscard]] Nanoseconds at(TimePoint now) const {
    if (!running_) return position_;
    return position_ + std::llround(std::chrono::duration<double, std::nano>(now - since_).count() * speed_);
  }

  // Returns when the clock will reach that position if it keeps running. The wait is capped at a year, so that it
  // cannot overflow.
  [[nodiscard]] TimePoint when(Nanoseconds time) const {
    constexpr double kYear = 365.0 * 86'400 * kOneSecond;
    const double wait = std::clamp(static_cast<double>(time - position_) / speed_, 0.0, kYear);
    return since_ + std::chrono::nanoseconds(std::llround(std::ceil(wait)));
  }

  void holdAt(Nanoseconds position) {
    position_ = position;
    running_ = false;
  }

  void run(TimePoint now) {
    if (!running_) since_ = now;
    running_ = true;
  }

  void setSpeed(double speed, TimePoint now) {
    position_ = at(now);
    since_ = now;
    speed_ = speed;
  }

  bool operator==(const Clock&) const = default;

 private:
  Nanoseconds position_ = 0;  // the position at the time `since_`
  TimePoint since_;
  double speed_ = 1;
  bool running_ = false;
};

}  // namespace rdv::player
