#pragma once

#include <optional>
#include <vector>

#include "player/play/frame_table.h"

// Where the screen was busy, as far as the sizes and digests of packets tell.
namespace rdv::player {

// The shortest stretch that counts as idle.
inline constexpr Nanoseconds kIdleTime = 1500 * kMillisecond;

struct IdleStretch {
  Nanoseconds start = 0;
  Nanoseconds end = 0;  // of the recording, or the start of the frame at which something happens
};

class Activity {
 public:
  Activity() = default;
  explicit Activity(const FrameTable& frameTable);

  // For equal parts of the recording: 0 where nothing happened, and up to 1 for the busiest.
  [[nodiscard]] std::vector<float> levels(size_t parts) const;
  // The first that ends after this time. A blinking caret or a ticking clock does not interrupt it.
  [[nodiscard]] std::optional<IdleStretch> idleAfter(Nanoseconds time) const;

 private:
  struct Event {
    Nanoseconds time = 0;
    uint32_t weight = 0;
  };

  Extent extent_;
  std::vector<Event> events_;
  std::vector<IdleStretch> idle_;
};

}  // namespace rdv::player
