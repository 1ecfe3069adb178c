#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/time.h"

namespace rdv::player {

using Moment = std::chrono::steady_clock::time_point;

inline constexpr Nanoseconds kMillisecond = 1'000'000;
inline constexpr Nanoseconds kSecond = 1000 * kMillisecond;

// Ties a recording's time to the system's. Picture and sound both follow it.
class Clock {
 public:
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] double speed() const { return speed_; }

  [[nodiscard]] Nanoseconds at(Moment now) const {
    if (!running_) return position_;
    return position_ + std::llround(std::chrono::duration<double, std::nano>(now - since_).count() * speed_);
  }

  // When a running clock will have reached that time, or a moment that is a year away.
  [[nodiscard]] Moment when(Nanoseconds time) const {
    constexpr double kYear = 365.0 * 86'400 * kSecond;
    const double wait = std::clamp(static_cast<double>(time - position_) / speed_, 0.0, kYear);
    return since_ + std::chrono::nanoseconds(std::llround(std::ceil(wait)));
  }

  void holdAt(Nanoseconds position) {
    position_ = position;
    running_ = false;
  }

  void run(Moment now) {
    if (!running_) since_ = now;
    running_ = true;
  }

  void setSpeed(double speed, Moment now) {
    position_ = at(now);
    since_ = now;
    speed_ = speed;
  }

  bool operator==(const Clock&) const = default;

 private:
  Nanoseconds position_ = 0;  // at `since_`
  Moment since_;
  double speed_ = 1;
  bool running_ = false;
};

}  // namespace rdv::player
