#include "pipeline/edit/part_times.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/marks.h"

namespace rdv {
namespace {

// Returns the timestamp at which to cut, for a time that counts from the origin. A time that misses a tick only because
// it was typed with few digits snaps to that tick. Any other is rounded with `round`.
template <class Round>
Nanoseconds cutPoint(Nanoseconds offset, Nanoseconds origin, Rational timeBase, const Round& round) {
  const Nanoseconds time = std::min(origin + std::min(offset, TimeSpan::kLatest - 1), TimeSpan::kLatest - 1);
  if (distanceFromTick(time, timeBase) <= kTypedTimeSlack) {
    return toNanoseconds(rescaleNearest(time, kNanosecondTimeBase, timeBase), timeBase);
  }
  if (toNanoseconds(1, timeBase) <= kOneMillisecond)
    return toNanoseconds(round(time, kNanosecondTimeBase, timeBase), timeBase);
  return origin + round(time - origin, kNanosecondTimeBase, kMillisecondTimeBase) * kOneMillisecond;
}

}  // namespace

TimeSpan selectedSpan(const Selection& selection, Nanoseconds origin, Rational timeBase) {
  TimeSpan span;
  if (selection.from > 0) span.begin = cutPoint(selection.from, origin, timeBase, rescaleDown);
  if (selection.to) span.end = cutPoint(*selection.to, origin, timeBase, rescaleUp);
  return span;
}

Gaps selectedGaps(const Selection& selection, Nanoseconds origin, Rational timeBase) {
  std::vector<TimeSpan> spans;
  spans.reserve(selection.gaps.size());
  for (const TimeSpan& gap : selection.gaps)
    spans.push_back(
        {cutPoint(gap.begin, origin, timeBase, rescaleDown), cutPoint(gap.end, origin, timeBase, rescaleUp)});
  return Gaps(std::move(spans));
}

FrameClipper::FrameClipper(TimeSpan asked, const Gaps& gaps, Nanoseconds origin)
    : cutPoints_{asked.begin, asked.end}, origin_(origin) {
  for (const TimeSpan& gap : gaps.spans()) cutPoints_.insert(cutPoints_.end(), {gap.begin, gap.end});
}

void FrameClipper::refine(Frame& frame) {
  const Rational own = frame.video->timeBase;
  if (std::exchange(inputVideo_, frame.video) != frame.video) {
    VideoDescription video = *inputVideo_;
    for (const Nanoseconds point : cutPoints_) {
      if (point == TimeSpan::kEarliest || point == TimeSpan::kLatest) continue;
      if (toNanoseconds(1, own) <= kOneMillisecond || distanceFromTick(point, own) <= kTypedTimeSlack) continue;
      // The step is the largest number of milliseconds that divides both a second and the offset of the cut.
      const auto step = static_cast<int32_t>(std::gcd((point - origin_) / kOneMillisecond, 1000));
      video.timeBase = commonTimeBase(video.timeBase, {step, 1000}).value_or(video.timeBase);
    }
    refined_ = video.timeBase == own ? inputVideo_ : std::make_shared<VideoDescription>(video);
  }
  frame.video = refined_;
  frame.time = {rescaleNearest(frame.time.pts, own, refined_->timeBase),
                rescaleNearest(frame.time.duration, own, refined_->timeBase)};
}

void FrameClipper::startAt(Frame& frame, Nanoseconds begin, std::optional<Nanoseconds> next) const {
  const Rational timeBase = frame.video->timeBase;
  const int64_t pts = rescaleNearest(begin, kNanosecondTimeBase, timeBase);
  if (begin == TimeSpan::kEarliest || pts <= frame.time.pts) return;
  const Nanoseconds ownEnd = origin_ + frame.end();
  // In an idle stretch a frame shows for longer than it states.
  const Nanoseconds end = ownEnd > begin + kTypedTimeSlack ? ownEnd : next.value_or(ownEnd);
  if (frame.wallClock) *frame.wallClock += (begin - origin_ - frame.start) / kNanosecondsPerMicrosecond;
  frame.start = begin - origin_;
  frame.time.pts = pts;
  endAt(frame, end);
}

void FrameClipper::endAt(Frame& frame, Nanoseconds end) {
  frame.time.duration =
      std::max<int64_t>(rescaleNearest(end, kNanosecondTimeBase, frame.video->timeBase) - frame.time.pts, 0);
}

void FrameClipper::closeGaps(Frame& frame, const Gaps& gaps, std::optional<Nanoseconds> next) const {
  const Nanoseconds start = origin_ + frame.start;
  Nanoseconds end = origin_ + frame.end();
  if (const TimeSpan* gap = gaps.find(start)) {
    // In an idle stretch a frame shows for longer than it states.
    if (end <= gap->end + kTypedTimeSlack) end = next.value_or(end);
    if (frame.wallClock) *frame.wallClock += (gap->end - start) / kNanosecondsPerMicrosecond;
    removeMarks(frame.extras);
  }
  frame.time.pts = rescaleNearest(gaps.close(start), kNanosecondTimeBase, frame.video->timeBase);
  frame.start = toNanoseconds(frame.time.pts, frame.video->timeBase) - origin_;
  endAt(frame, gaps.close(end));
}

void closeGaps(std::vector<Chapter>& chapters, const Gaps& gaps) {
  if (gaps.spans().empty()) return;
  for (Chapter& chapter : std::exchange(chapters, {})) {
    const TimeSpan span{toNanoseconds(chapter.start, chapter.timeBase), toNanoseconds(chapter.end, chapter.timeBase)};
    // Chapters count milliseconds, so one that ends with a gap may seem to reach a little beyond it.
    if (!gaps.keeps({span.begin, span.end - kOneMillisecond})) continue;
    chapters.push_back({kNanosecondTimeBase, gaps.close(span.begin), gaps.close(span.end), std::move(chapter.tags)});
  }
}

void clipChapters(std::vector<Chapter>& chapters, TimeSpan span) {
  std::erase_if(chapters, [&](const Chapter& chapter) {
    const Nanoseconds start = toNanoseconds(chapter.start, chapter.timeBase);
    const Nanoseconds end = toNanoseconds(chapter.end, chapter.timeBase);
    return start >= span.end - kTypedTimeSlack || (start < span.begin && end <= span.begin + kTypedTimeSlack);
  });
  for (Chapter& chapter : chapters) {
    const Nanoseconds start = toNanoseconds(chapter.start, chapter.timeBase);
    const Nanoseconds end = toNanoseconds(chapter.end, chapter.timeBase);
    if (start >= span.begin && end <= span.end) continue;
    chapter = {kNanosecondTimeBase, std::max(start, span.begin), std::min(end, span.end), std::move(chapter.tags)};
  }
}

}  // namespace rdv
