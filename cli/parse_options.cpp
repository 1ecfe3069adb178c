#include "cli/parse_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/strings.h"
#include "media/pixel/canvas.h"

namespace rdv {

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
    const bool isRange = ends.size() == 2;
    const std::optional<int64_t> first = isRange && ends[0].empty() ? 0 : parseWholeNumber(ends[0]);
    std::optional<int64_t> end = first.value_or(0) + 1;
    if (isRange) end = ends[1].empty() ? FrameRange::kOpen : parseWholeNumber(ends[1]);
    if (ends.size() > 2 || !first || !end) throw badValue(part, "a frame or a range such as 17, 40:50, :50 or 40:");
    if (*end <= *first) throw badValue(part, "a range with a frame in it; the end is not included");
    ranges.push_back({*first, *end});
  }
  return mergeRanges(std::move(ranges));
}

TimeSpan parseRange(std::string_view text) {
  const std::vector<std::string_view> ends = splitAt(text, '-');
  if (ends.size() != 2 || text.size() == 1) throw badValue(text, "a range such as 5-8, 1:30-1:45.5, -5 or 2m-");
  const TimeSpan range{ends[0].empty() ? 0 : parseTime(ends[0]),
                       ends[1].empty() ? TimeSpan::kLatest : parseTime(ends[1])};
  if (range.end <= range.begin) throw badValue(text, "a range whose end comes after its start");
  return range;
}

std::vector<TimeSpan> parseRanges(std::string_view text) {
  std::vector<TimeSpan> ranges;
  for (const std::string_view part : splitAt(text, ',')) ranges.push_back(parseRange(part));
  return ranges;
}

int64_t parseFrame(std::string_view text) {
  const std::optional<int64_t> frame = parseWholeNumber(text);
  if (!frame) throw badValue(text, "a frame's number, such as 0 or 120");
  return *frame;
}

Region parseRegion(std::string_view text) {
  const std::string lower = lowerCase(text);
  const std::vector<std::string_view> parts = splitAt(lower, '+');
  std::vector<std::string_view> fields = splitAt(parts.front(), 'x');
  const bool wellFormed = fields.size() == 2 && (parts.size() == 1 || parts.size() == 3);
  fields.insert(fields.end(), parts.begin() + 1, parts.end());
  // These are the width, height, x and y. INT16_MAX marks a field that is no number or is too large for X11.
  std::array<int, 4> values{};
  for (size_t i = 0; wellFormed && i < fields.size(); ++i) {
    values[i] = static_cast<int>(std::min<int64_t>(parseWholeNumber(fields[i]).value_or(INT16_MAX), INT16_MAX));
  }
  if (values[0] == 0 || values[1] == 0 || std::ranges::max(values) == INT16_MAX)
    throw badValue(text, "a region such as 1280x720+0+40");
  return {values[2], values[3], values[0], values[1]};
}

std::optional<capture::Backend> parseBackend(std::string_view text) {
  if (text == "auto") return std::nullopt;
  for (const capture::Backend backend : capture::kBackends) {
    if (text == capture::backendName(backend)) return backend;
  }
  throw badValue(text, "auto, x11, portal or wlroots");
}

Size parseScale(std::string_view text) {
  const std::string lower = lowerCase(text);
  const std::vector<std::string_view> sides = splitAt(lower, 'x');
  if (sides.size() != 2 || lower == "x") throw badValue(text, "a size such as 1280x720, 1280x or x720");
  const auto parseSide = [&](std::string_view side) {
    const int64_t pixels = parseWholeNumber(side).value_or(0);
    if (!side.empty() && (pixels == 0 || pixels > kMaxScaledSide))
      throw badValue(text, fmt::format("a size such as 1280x720, with 1 to {} pixels a side", kMaxScaledSide));
    return static_cast<int>(pixels);
  };
  return {parseSide(sides[0]), parseSide(sides[1])};
}

size_t parseTrackNumber(std::string_view text) {
  const int64_t number = parseWholeNumber(text).value_or(0);
  if (number == 0) throw badValue(text, "a track's number, such as 1 for the first");
  return static_cast<size_t>(number);
}

uint32_t parseWindow(std::string_view text) {
  const bool hexadecimal = lowerCase(text).starts_with("0x");
  uint32_t id = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (hexadecimal ? 2 : 0), text.data() + text.size(), id, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size())
    throw badValue(text, "a window's number, such as 0x1a00003");
  return id;
}

}  // namespace rdv
