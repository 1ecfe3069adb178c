#include "pipeline/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/strings.h"

namespace rdv {
namespace {

constexpr int64_t kSecond = 1'000'000'000;
constexpr int64_t kLargest = std::numeric_limits<int64_t>::max() / 2;
constexpr int kMaxThreads = 1024;

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw Error(ErrorKind::kUsage, fmt::format("\"{}\" is not {}", text, expected));
}

std::optional<int64_t> wholeNumber(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value > kLargest) return std::nullopt;
  return static_cast<int64_t>(value);
}

// A decimal number times `unit`, in integers, so that "0.1" is exactly the start of a frame.
std::optional<int64_t> scaled(std::string_view text, int64_t unit) {
  const std::vector<std::string_view> parts = splitAt(text, '.');
  const std::string_view fraction = parts.size() == 2 ? parts[1] : "0";
  const std::optional<int64_t> whole = parts.size() == 2 && parts[0].empty() ? 0 : wholeNumber(parts[0]);
  if (parts.size() > 2 || !whole || *whole >= kLargest / unit || fraction.empty()) return std::nullopt;
  int64_t part = 0;
  for (size_t i = fraction.size(); i-- > 0;) {
    if (fraction[i] < '0' || fraction[i] > '9') return std::nullopt;
    part = (part + (fraction[i] - '0') * unit) / 10;
  }
  return *whole * unit + part;
}

std::optional<Nanoseconds> clockTime(std::string_view text) {
  constexpr int64_t kSixty = 60;
  const std::vector<std::string_view> fields = splitAt(text, ':');
  if (fields.size() > 3) return std::nullopt;
  Nanoseconds total = 0;
  int64_t unit = kSecond;
  for (size_t i = fields.size(); i-- > 0; unit *= kSixty) {
    const std::optional<int64_t> value = scaled(fields[i], unit);
    if (!value || (i > 0 && *value >= kSixty * unit) || (unit > kSecond && !wholeNumber(fields[i])))
      return std::nullopt;
    total += *value;
  }
  return total;
}

}  // namespace

Nanoseconds parseTime(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, int64_t>, 4> kUnits{
      {{"ms", kSecond / 1000}, {"s", kSecond}, {"m", 60 * kSecond}, {"h", 3600 * kSecond}}};
  const auto* unit = std::ranges::find_if(kUnits, [&](const auto& entry) { return text.ends_with(entry.first); });
  const std::optional<Nanoseconds> time =
      unit == kUnits.end() ? clockTime(text) : scaled(text.substr(0, text.size() - unit->first.size()), unit->second);
  if (!time) refuse(text, "a time such as 90, 1:30.5, 00:01:30, 500ms or 2m");
  return *time;
}

std::vector<Nanoseconds> parseTimes(std::string_view text) {
  std::vector<Nanoseconds> times;
  for (const std::string_view part : splitAt(text, ',')) times.push_back(parseTime(part));
  std::ranges::sort(times);
  return times;
}

std::vector<FrameRange> parseFrames(std::string_view text) {
  std::vector<FrameRange> ranges;
  for (const std::string_view part : splitAt(text, ',')) {
    const std::vector<std::string_view> ends = splitAt(part, ':');
    const bool range = ends.size() == 2;
    const std::optional<int64_t> first = range && ends[0].empty() ? 0 : wholeNumber(ends[0]);
    std::optional<int64_t> end = first.value_or(0) + 1;
    if (range) end = ends[1].empty() ? FrameRange::kOpen : wholeNumber(ends[1]);
    if (ends.size() > 2 || !first || !end) refuse(part, "a frame or a range such as 17, 40:50, :50 or 40:");
    if (*end <= *first) refuse(part, "a range with a frame in it; the end is not included");
    ranges.push_back({*first, *end});
  }
  return merged(std::move(ranges));
}

int64_t parseFrame(std::string_view text) {
  const std::optional<int64_t> frame = wholeNumber(text);
  if (!frame) refuse(text, "a frame's number, such as 0 or 120");
  return *frame;
}

double parseNumber(std::string_view text, double least, double most) {
  const double value = toSeconds(scaled(text, kSecond).value_or(-kLargest), kNanosecond);
  if (value < least || value > most) refuse(text, fmt::format("a number from {} to {}", least, most));
  return value;
}

uint64_t parseSize(std::string_view text) {
  const std::string lower = lowerCase(text);
  std::string_view number = lower;
  if (number.ends_with('b')) number.remove_suffix(number.ends_with("ib") ? 2 : 1);
  const size_t power = number.empty() ? 0 : std::string_view("kmgt").find(number.back()) + 1;  // 0 if none
  if (power > 0) number.remove_suffix(1);
  const std::optional<int64_t> bytes = scaled(number, int64_t{1} << (10 * power));
  if (!bytes || *bytes == 0) refuse(text, "a size such as 500M or 8G");
  return static_cast<uint64_t>(*bytes);
}

int parseThreads(std::string_view text) {
  const std::optional<int64_t> threads = wholeNumber(text);
  if (!threads || *threads > kMaxThreads) refuse(text, fmt::format("a number from 1 to {}, or 0 for all", kMaxThreads));
  return static_cast<int>(*threads);
}

DeviceRequest parseDevice(std::string_view text) {
  using enum DeviceRequest::Kind;
  constexpr std::string_view kNumbered = "cuda:";
  const std::string name = lowerCase(text);
  if (name == "auto") return {kAuto};
  if (name == "cpu") return {kCpu};
  if (name == "cuda") return {kCuda};
  const auto index = name.starts_with(kNumbered) ? wholeNumber(text.substr(kNumbered.size())) : std::nullopt;
  if (!index || *index > std::numeric_limits<int>::max()) refuse(text, "auto, cpu, cuda or cuda:N");
  return {kCuda, static_cast<int>(*index)};
}

Region parseRegion(std::string_view text) {
  const std::string lower = lowerCase(text);
  const std::vector<std::string_view> parts = splitAt(lower, '+');
  std::vector<std::string_view> fields = splitAt(parts.front(), 'x');
  const bool shaped = fields.size() == 2 && (parts.size() == 1 || parts.size() == 3);
  fields.insert(fields.end(), parts.begin() + 1, parts.end());
  std::array<int, 4> values{};
  for (size_t i = 0; shaped && i < fields.size(); ++i) {
    values[i] = static_cast<int>(std::min<int64_t>(wholeNumber(fields[i]).value_or(INT16_MAX), INT16_MAX));
  }
  if (values[0] == 0 || values[1] == 0 || std::ranges::max(values) == INT16_MAX)
    refuse(text, "a region such as 1280x720+0+40");
  return {values[2], values[3], values[0], values[1]};
}

uint32_t parseWindow(std::string_view text) {
  const bool hexadecimal = lowerCase(text).starts_with("0x");
  uint32_t id = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (hexadecimal ? 2 : 0), text.data() + text.size(), id, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) refuse(text, "a window's number, such as 0x1a00003");
  return id;
}

Effort parseEffort(std::string_view text) {
  for (const Effort effort : {Effort::kFast, Effort::kDefault, Effort::kMax}) {
    if (lowerCase(text) == effortName(effort)) return effort;
  }
  refuse(text, "fast, default or max");
}

std::string_view effortName(Effort effort) {
  if (effort == Effort::kFast) return "fast";
  return effort == Effort::kMax ? "max" : "default";
}

}  // namespace rdv
