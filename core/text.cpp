#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "core/time.h"

namespace rdv {

std::string sizeText(uint64_t bytes) {
  constexpr double kStep = 1000;
  if (static_cast<double>(bytes) < kStep) return fmt::format("{} bytes", bytes);
  auto value = static_cast<double>(bytes) / kStep;
  std::string_view units = "kMGTPE";
  for (; units.size() > 1 && value >= kStep - 0.5; units.remove_prefix(1)) value /= kStep;
  return fmt::format("{:.3g} {}B", value, units.front());
}

std::string clockText(double seconds) {
  const auto whole = static_cast<int64_t>(std::clamp(seconds + 0.5, 0.0, 1e12));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string utcText(int64_t microseconds) {
  constexpr int64_t kMillion = 1'000'000;
  const int64_t fraction = (microseconds % kMillion + kMillion) % kMillion;
  const time_t seconds = rescaleDown(microseconds, {1, kMillion}, {1, 1});
  tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 64> text{};
  const size_t length = strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", &parts);
  return fmt::format("{}.{:06}Z", std::string_view(text.data(), length), fraction);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<uint8_t>(letter);
    result += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return result;
}

}  // namespace rdv
