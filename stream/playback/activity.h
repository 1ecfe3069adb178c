// Estimates when the recorded screen was busy, from the sizes and digests of packets alone, so nothing is decoded. The
// timeline draws the levels as bars, and a player uses the idle stretches to skip ahead.
#pragma once

#include <optional>
#include <vector>

#include "stream/playback/frame_table.h"

namespace rdv {

// The shortest stretch that counts as idle.
inline constexpr Nanoseconds kIdleTime = 1500 * kOneMillisecond;

struct IdleStretch {
  Nanoseconds start = 0;
  Nanoseconds end = 0;  // the start of the next frame in which something happens, or the recording's end
};

class Activity {
 public:
  Activity() = default;
  explicit Activity(const FrameTable& frameTable);

  // Divides the recording into equal parts, and returns a level for each: 0 if nothing happened, and up to 1 for the
  // busiest.
  [[nodiscard]] std::vector<float> levels(size_t parts) const;
  // Returns the first idle stretch that ends after this time. A blinking caret or a ticking clock does not interrupt
  // one.
  [[nodiscard]] std::optional<IdleStretch> idleAfter(Nanoseconds time) const;

 private:
  struct Event {
    Nanoseconds time = 0;
    uint32_t weight = 0;  // roughly the bytes that the change took
  };

  Extent extent_;
  std::vector<Event> events_;
  std::vector<IdleStretch> idle_;
};

}  // namespace rdv
