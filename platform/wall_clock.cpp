#include "platform/wall_clock.h"

namespace rdv {

int64_t wallClockNow() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

int64_t wallClockAt(std::chrono::steady_clock::time_point moment) {
  using Clock = std::chrono::steady_clock;
  // If the thread is descheduled between the readings, they are taken again.
  constexpr std::chrono::milliseconds kMaxReadingTime{5};
  for (;;) {
    const Clock::time_point before = Clock::now();
    const int64_t wallClock = wallClockNow();
    if (Clock::now() - before > kMaxReadingTime) continue;
    return wallClock - std::chrono::duration_cast<std::chrono::microseconds>(before - moment).count();
  }
}

}  // namespace rdv
