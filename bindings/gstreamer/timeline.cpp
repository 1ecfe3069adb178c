#include "bindings/gstreamer/timeline.h"

#include <algorithm>

namespace rdv::gst {
namespace {

// A key-unit seek goes to a stored key frame only if that is this near. Key frames can be ten minutes apart, and a
// player that skips ten seconds at a time would never get anywhere.
constexpr Nanoseconds kMaxSnap = 2 * kOneSecond;

}  // namespace

Timeline::Timeline(ByteSource& source, const Index& index)
    : index_(index),
      origin_(toNanoseconds(index.keys.front().pts, index.spans.front().video.timeBase)),
      locator_(source, index) {
  for (const FormatSpan& span : index.spans) {
    duration_ = std::max(duration_, toNanoseconds(span.end, span.video.timeBase) - origin_);
  }
}

Nanoseconds Timeline::startOf(const KeyPoint& key) const {
  return toNanoseconds(key.pts, index_.spans[key.span].video.timeBase) - origin_;
}

int64_t Timeline::frameOfKeyAfter(const KeyPoint& key) const {
  return &key == &index_.keys.back() ? index_.frames : (&key + 1)->frame;
}

int64_t Timeline::frameAt(Nanoseconds time) {
  if (time <= 0) return 0;
  if (time >= duration_) return index_.frames;
  const std::scoped_lock lock(mutex_);
  try {
    return locator_.frameAt(time);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kFailed) throw;
    return frameOfKeyAfter(index_.keyForSeconds(toSeconds(time, kNanosecondTimeBase))) - 1;
  }
}

Nanoseconds Timeline::startOf(int64_t frame) {
  if (frame <= index_.keys.front().frame) return 0;
  if (frame >= index_.frames) return duration_;
  try {
    const std::scoped_lock lock(mutex_);
    return std::clamp<Nanoseconds>(locator_.startOf(frame), 0, duration_);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kFailed) throw;
    return startOf(frameOfKeyAfter(index_.keyForFrame(frame)));
  }
}

// Where no key frame is near, the frame itself serves: downstream gets raw pictures, which are all key units.
int64_t Timeline::snapToKey(int64_t frame, Nanoseconds time, GstSeekFlags flags) {
  const KeyPoint& key = index_.keyForFrame(frame);
  const int64_t nextKey = frameOfKeyAfter(key);
  const Nanoseconds back = time - startOf(key);
  const Nanoseconds ahead = nextKey < index_.frames ? startOf(nextKey) - time : INT64_MAX;
  const bool mayGoAhead = (flags & GST_SEEK_FLAG_SNAP_AFTER) != 0;
  const bool mayGoBack = (flags & GST_SEEK_FLAG_SNAP_BEFORE) != 0 || !mayGoAhead || back == 0;
  if (mayGoAhead && ahead <= kMaxSnap && (!mayGoBack || ahead < back)) return nextKey;
  if (mayGoBack) return back <= kMaxSnap ? key.frame : frame;
  return startOf(frame) < time && frame + 1 < index_.frames ? frame + 1 : frame;
}

std::optional<Plan> Timeline::plan(GstEvent* seek, const GstSegment& current) {
  gdouble rate = 1;
  GstFormat format{};
  GstSeekFlags flags{};
  GstSeekType startType{};
  GstSeekType stopType{};
  gint64 start = 0;
  gint64 stop = 0;
  gst_event_parse_seek(seek, &rate, &format, &flags, &startType, &start, &stopType, &stop);
  const bool inFrames = format == GST_FORMAT_DEFAULT;
  if ((!inFrames && format != GST_FORMAT_TIME) || (flags & GST_SEEK_FLAG_INSTANT_RATE_CHANGE) != 0) return std::nullopt;

  // Frames may share a timestamp, so a number that was given is kept as well as converted.
  const auto resolve = [&](GstSeekType& type, gint64& value) -> std::optional<int64_t> {
    if (type == GST_SEEK_TYPE_END) {
      value = std::max<gint64>((inFrames ? index_.frames : duration_) + std::min<gint64>(value, 0), 0);
      type = GST_SEEK_TYPE_SET;
    }
    if (!inFrames || type != GST_SEEK_TYPE_SET || value < 0) return std::nullopt;
    const int64_t frame = std::min(value, index_.frames);
    value = startOf(frame);
    return frame;
  };
  const std::optional<int64_t> firstFrame = resolve(startType, start);
  const std::optional<int64_t> endFrame = resolve(stopType, stop);
  if (start < -1 || stop < -1) return std::nullopt;

  Plan plan{.segment = current, .seqnum = gst_event_get_seqnum(seek), .followsOn = (flags & GST_SEEK_FLAG_FLUSH) == 0};
  GstSegment& segment = plan.segment;
  // A seek that only changes the rate or the far end goes on from the current position.
  if (GstSeekType& type = rate > 0 ? startType : stopType; type == GST_SEEK_TYPE_NONE) {
    type = GST_SEEK_TYPE_SET;
    (rate > 0 ? start : stop) = static_cast<gint64>(current.position);
  }
  const guint64 newStart = startType == GST_SEEK_TYPE_SET ? std::max<gint64>(start, 0) : current.start;
  const guint64 newStop = stopType == GST_SEEK_TYPE_SET ? static_cast<guint64>(stop) : current.stop;
  if (newStart > newStop) return std::nullopt;
  // Without a duration the segment is not clamped to it, so that sound which outlasts the picture is played.
  segment.duration = GST_CLOCK_TIME_NONE;
  if (!gst_segment_do_seek(&segment, rate, GST_FORMAT_TIME, flags, startType, start, stopType, stop, nullptr)) {
    return std::nullopt;
  }
  segment.duration = duration_;
  if (rate < 0) segment.position = segment.stop = std::max(segment.start, std::min<guint64>(segment.stop, duration_));

  plan.firstFrame = firstFrame ? *firstFrame : frameAt(static_cast<Nanoseconds>(segment.start));
  if (rate > 0 && (flags & GST_SEEK_FLAG_KEY_UNIT) != 0 && plan.firstFrame < index_.frames) {
    plan.firstFrame = snapToKey(plan.firstFrame, static_cast<Nanoseconds>(segment.start), flags);
    segment.position = segment.time = segment.start = std::min<guint64>(startOf(plan.firstFrame), segment.stop);
  }
  if (endFrame) {
    plan.endFrame = *endFrame;
  } else if (GST_CLOCK_TIME_IS_VALID(segment.stop)) {
    const int64_t last = frameAt(static_cast<Nanoseconds>(segment.stop) - 1 - kTypedTimeSlack);
    plan.endFrame = std::min(std::max(last, plan.firstFrame) + 1, index_.frames);
  }
  return plan;
}

}  // namespace rdv::gst
