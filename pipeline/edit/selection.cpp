#include "pipeline/edit/selection.h"

#include <algorithm>

namespace rdv {
namespace {

// Returns the first range that ends after `number`.
auto rangeFor(const std::vector<FrameRange>& ranges, int64_t number) {
  return std::ranges::upper_bound(ranges, number, {}, &FrameRange::end);
}

}  // namespace

std::vector<FrameRange> mergeRanges(std::vector<FrameRange> ranges) {
  std::ranges::sort(ranges, {}, &FrameRange::first);
  std::vector<FrameRange> result;
  for (const FrameRange& range : ranges) {
    if (!result.empty() && range.first <= result.back().end) {
      result.back().end = std::max(result.back().end, range.end);
    } else {
      result.push_back(range);
    }
  }
  return result;
}

bool Selection::wants(int64_t number, Nanoseconds start, Nanoseconds end) const {
  if (isPast(number, start) || nextNumber(number) != number) return false;
  return !needsEnd(start) || nextTime(start) < end;
}

bool Selection::isPast(int64_t number, Nanoseconds start) const {
  return (to && start >= *to) || (!frames.empty() && number >= frames.back().end) || (!at.empty() && start > at.back());
}

int64_t Selection::nextNumber(int64_t number) const {
  const auto range = rangeFor(frames, number);
  return range == frames.end() ? number : std::max(number, range->first);
}

Nanoseconds Selection::nextTime(Nanoseconds start) const {
  const auto moment = std::ranges::lower_bound(at, start);
  return moment == at.end() ? std::max(start, from) : *moment;
}

std::optional<double> Selection::estimate(std::optional<int64_t> total, std::optional<double> seconds) const {
  if (!at.empty()) return static_cast<double>(at.size());
  if (!total) return std::nullopt;
  if (!frames.empty()) {
    int64_t count = 0;
    for (const FrameRange& range : frames) count += std::min(range.end, *total) - std::min(range.first, *total);
    return static_cast<double>(count);
  }
  if (whole()) return static_cast<double>(*total);
  if (!seconds || *seconds <= 0) return std::nullopt;
  const double end = to ? std::min(*seconds, toSeconds(*to, kNanosecondTimeBase)) : *seconds;
  double length = end - toSeconds(from, kNanosecondTimeBase);
  for (const TimeSpan& gap : gaps) length -= toSeconds(gap.end - gap.begin, kNanosecondTimeBase);
  return std::max(0.0, length) / *seconds * static_cast<double>(*total);
}

}  // namespace rdv
