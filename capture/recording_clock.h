// The clock of a recording, which the pictures, the sound and the input events share. It follows the monotonic clock,
// but stands still during a pause, so a pause leaves no gap. It remembers all pauses, since what was captured may be
// looked at only later.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "core/time.h"

namespace rdv::capture {

using Moment = std::chrono::steady_clock::time_point;

inline Moment momentNow() { return std::chrono::steady_clock::now(); }

// Any thread may call the methods.
class RecordingClock {
 public:
  struct Stretch {
    Moment begin;
    Moment end;

    bool operator==(const Stretch&) const = default;
  };

  // Sets the moment of the first frame, which becomes time 0. Nothing before it is recorded.
  void start(Moment origin);
  // Does nothing if the clock is in that state already. The moments of the calls must not go backwards.
  void setPaused(bool paused, std::optional<Moment> moment = std::nullopt);
  [[nodiscard]] bool isPaused() const;

  // Returns the recording's time at a moment, or 0 if it has not started.
  [[nodiscard]] Nanoseconds timeAt(Moment moment) const;
  // Returns the wall-clock time, in microseconds since 1970, that time 0 would have if there had been no pause before
  // this moment. A frame of that moment adds its own time to it.
  [[nodiscard]] int64_t wallClockOrigin(Moment moment) const;

  // Returns the parts of a stretch that lie after the start and outside the pauses.
  [[nodiscard]] std::vector<Stretch> recordedParts(Stretch stretch) const;
  // Returns whether no pause touches the stretch.
  [[nodiscard]] bool runsThrough(Stretch stretch) const;
  // Returns when the last pause before a moment began.
  [[nodiscard]] std::optional<Moment> lastPauseBefore(Moment moment) const;

 private:
  struct Pause {
    Moment begin;
    Moment end;                        // Moment::max() while it lasts
    std::chrono::nanoseconds earlier;  // the length of all pauses before it
  };

  // These need the lock.
  [[nodiscard]] const Pause* findPause(Moment moment) const;
  [[nodiscard]] std::chrono::nanoseconds pausedBefore(Moment moment) const;

  mutable std::mutex mutex_;
  std::optional<Moment> origin_;
  std::vector<Pause> pauses_;
};

}  // namespace rdv::capture
