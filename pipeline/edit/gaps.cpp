#include "pipeline/edit/gaps.h"

#include <algorithm>
#include <utility>

namespace rdv {
namespace {

// Sorts the spans, and merges those that overlap or touch.
std::vector<TimeSpan> mergeSpans(std::vector<TimeSpan> spans) {
  std::ranges::sort(spans, {}, &TimeSpan::begin);
  std::vector<TimeSpan> merged;
  for (const TimeSpan& span : spans) {
    if (span.end <= span.begin) continue;
    if (merged.empty() || span.begin > merged.back().end) merged.push_back(span);
    merged.back().end = std::max(merged.back().end, span.end);
  }
  return merged;
}

}  // namespace

Gaps::Gaps(std::vector<TimeSpan> spans) : spans_(mergeSpans(std::move(spans))) {
  for (const TimeSpan& span : spans_) removed_.push_back(removed_.back() + (span.end - span.begin));
}

size_t Gaps::indexAfter(Nanoseconds time) const {
  return std::ranges::upper_bound(spans_, time, {}, &TimeSpan::end) - spans_.begin();
}

const TimeSpan* Gaps::find(Nanoseconds time) const {
  const size_t index = indexAfter(time);
  return index < spans_.size() && spans_[index].begin <= time ? &spans_[index] : nullptr;
}

Nanoseconds Gaps::close(Nanoseconds time) const {
  const size_t index = indexAfter(time);
  return (index < spans_.size() ? std::min(time, spans_[index].begin) : time) - removed_[index];
}

bool Gaps::keeps(TimeSpan span) const {
  const TimeSpan* gap = find(span.begin);
  return gap == nullptr || span.end > gap->end;
}

std::vector<TimeSpan> Gaps::keptParts(TimeSpan span) const {
  std::vector<TimeSpan> parts;
  for (size_t index = indexAfter(span.begin); index < spans_.size() && spans_[index].begin < span.end; ++index) {
    if (span.begin < spans_[index].begin) parts.push_back({span.begin, spans_[index].begin});
    span.begin = spans_[index].end;
  }
  if (span.begin < span.end) parts.push_back(span);
  return parts;
}

}  // namespace rdv
