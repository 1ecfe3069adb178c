#include "container/index.h"

#include <algorithm>

#include <fmt/core.h>

namespace rdv {
namespace {

double ticksToElapsedSeconds(const Index& index, int64_t ticks, Rational timeBase) {
  const int64_t start = index.keys.front().pts;
  const Rational startBase = index.spans.front().video.timeBase;
  // Subtract in ticks where possible: a double that holds seconds since 1970 loses precision.
  if (int64_t elapsed = 0; timeBase == startBase && !__builtin_sub_overflow(ticks, start, &elapsed)) {
    return toSeconds(elapsed, timeBase);
  }
  return toSeconds(ticks, timeBase) - toSeconds(start, startBase);
}

}  // namespace

double Index::duration() const {
  double longest = 0;
  for (const FormatSpan& span : spans) {
    longest = std::max(longest, ticksToElapsedSeconds(*this, span.end, span.video.timeBase));
  }
  return longest;
}

double Index::elapsedSeconds(const KeyPoint& key) const {
  return ticksToElapsedSeconds(*this, key.pts, spans[key.span].video.timeBase);
}

double Index::elapsedSeconds(const Mark& mark) const { return toSeconds(mark.pts - start(), kNanosecondTimeBase); }

Nanoseconds Index::end() const {
  Nanoseconds latest = INT64_MIN;
  for (const FormatSpan& span : spans) latest = std::max(latest, toNanoseconds(span.end, span.video.timeBase));
  return latest;
}

const KeyPoint& Index::keyForFrame(int64_t frame) const {
  return *(std::ranges::upper_bound(keys.begin() + 1, keys.end(), frame, {}, &KeyPoint::frame) - 1);
}

const KeyPoint& Index::keyForSeconds(double seconds) const {
  return *(
      std::find_if(keys.begin() + 1, keys.end(), [&](const KeyPoint& key) { return elapsedSeconds(key) > seconds; }) -
      1);
}

void Index::requireFrame(int64_t frame) const {
  if (frame >= 0 && frame < frames) return;
  throw Error(ErrorKind::kUsage, fmt::format("has no frame {}; its last is {}", frame, frames - 1));
}

const FormatSpan& Index::spanForFrame(int64_t frame) const {
  requireFrame(frame);
  return spans[keyForFrame(frame).span];
}

}  // namespace rdv
