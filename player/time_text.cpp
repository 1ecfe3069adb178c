#include "player/time_text.h"

#include <fmt/core.h>

namespace rdv::player {

std::string timeText(Nanoseconds time) {
  return exactTimeText((time + kOneMillisecond - 1) / kOneMillisecond * kOneMillisecond);
}

std::string exactTimeText(Nanoseconds time) {
  const int64_t seconds = time / kOneSecond;
  std::string decimals = fmt::format("{:09}", time % kOneSecond);
  while (decimals.size() > 3 && decimals.back() == '0') decimals.pop_back();
  if (seconds < 3600) return fmt::format("{}:{:02}.{}", seconds / 60, seconds % 60, decimals);
  return fmt::format("{}:{:02}:{:02}.{}", seconds / 3600, seconds / 60 % 60, seconds % 60, decimals);
}

}  // namespace rdv::player
