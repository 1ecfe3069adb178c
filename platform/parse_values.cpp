#include "platform/parse_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/strings.h"
#include "core/time_base.h"

namespace rdv {
namespace {

constexpr int64_t kMaxValue = std::numeric_limits<int64_t>::max() / 2;
constexpr int kMaxThreads = 1024;

// Parses a decimal number and multiplies it by `unit`. It uses only integers, so that "0.1" is exactly the start of a
// frame.
std::optional<int64_t> parseScaled(std::string_view text, int64_t unit) {
  const std::vector<std::string_view> parts = splitAt(text, '.');
  const std::string_view fraction = parts.size() == 2 ? parts[1] : "0";
  const std::optional<int64_t> whole = parts.size() == 2 && parts[0].empty() ? 0 : parseWholeNumber(parts[0]);
  if (parts.size() > 2 || !whole || *whole >= kMaxValue / unit || fraction.empty()) return std::nullopt;
  int64_t part = 0;
  for (size_t i = fraction.size(); i-- > 0;) {
    if (fraction[i] < '0' || fraction[i] > '9') return std::nullopt;
    part = (part + (fraction[i] - '0') * unit) / 10;
  }
  return *whole * unit + part;
}

// Parses [[hours:]minutes:]seconds. Only the seconds may have a fraction, and only the first field may reach 60.
std::optional<Nanoseconds> parseClockTime(std::string_view text) {
  constexpr int64_t kSixty = 60;
  const std::vector<std::string_view> fields = splitAt(text, ':');
  if (fields.size() > 3) return std::nullopt;
  Nanoseconds total = 0;
  int64_t unit = kOneSecond;
  for (size_t i = fields.size(); i-- > 0; unit *= kSixty) {
    const std::optional<int64_t> value = parseScaled(fields[i], unit);
    if (!value || (i > 0 && *value >= kSixty * unit) || (unit > kOneSecond && !parseWholeNumber(fields[i])))
      return std::nullopt;
    total += *value;
  }
  return total;
}

}  // namespace

std::optional<int64_t> parseWholeNumber(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value > kMaxValue) return std::nullopt;
  return static_cast<int64_t>(value);
}

Nanoseconds parseTime(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, int64_t>, 4> kUnits{
      {{"ms", kOneMillisecond}, {"s", kOneSecond}, {"m", 60 * kOneSecond}, {"h", 3600 * kOneSecond}}};
  const auto* unit = std::ranges::find_if(kUnits, [&](const auto& entry) { return text.ends_with(entry.first); });
  const std::optional<Nanoseconds> time =
      unit == kUnits.end() ? parseClockTime(text)
                           : parseScaled(text.substr(0, text.size() - unit->first.size()), unit->second);
  if (!time) throw badValue(text, "a time such as 90, 1:30.5, 00:01:30, 500ms or 2m");
  return *time;
}

double parseNumber(std::string_view text, double min, double max) {
  const double value = toSeconds(parseScaled(text, kOneSecond).value_or(-kMaxValue), kNanosecondTimeBase);
  if (value < min || value > max) throw badValue(text, fmt::format("a number from {} to {}", min, max));
  return value;
}

uint64_t parseSize(std::string_view text) {
  const std::string lower = lowerCase(text);
  std::string_view number = lower;
  if (number.ends_with('b')) number.remove_suffix(number.ends_with("ib") ? 2 : 1);
  const size_t power = number.empty() ? 0 : std::string_view("kmgt").find(number.back()) + 1;  // 0 if none
  if (power > 0) number.remove_suffix(1);
  const std::optional<int64_t> bytes = parseScaled(number, int64_t{1} << (10 * power));
  if (!bytes || *bytes == 0) throw badValue(text, "a size such as 500M or 8G");
  return static_cast<uint64_t>(*bytes);
}

int parseThreads(std::string_view text) {
  const std::optional<int64_t> threads = parseWholeNumber(text);
  if (!threads || *threads > kMaxThreads)
    throw badValue(text, fmt::format("a number from 1 to {}, or 0 for all", kMaxThreads));
  return static_cast<int>(*threads);
}

}  // namespace rdv
