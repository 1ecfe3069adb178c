#include "media/output/export_tick.h"

#include <algorithm>

#include "core/time_base.h"
#include "media/input/frame_clock.h"

namespace rdv {
namespace {

using enum SinkKind;

bool isQuickTime(SinkKind kind) { return kind == kMov || kind == kMp4; }

}  // namespace

bool TickChooser::needsAllFrames(SinkKind kind) { return kind == kAvi || isQuickTime(kind); }

void TickChooser::add(const VideoDescription& video, FrameTime time) {
  const Nanoseconds start = toNanoseconds(time.pts, video.timeBase);
  if (common_) {
    common_ = commonTimeBase(*common_, video.timeBase).value_or(kMicrosecond);
    longestStep_ = std::max(longestStep_, start - last_);
    onGrid_ = onGrid_ && start - last_ > toNanoseconds(1, step_) / 2 &&
              distanceFromTick(start - first_, step_) <= kOneMillisecond * 3 / 4;
  } else {
    common_ = video.timeBase;
    step_ = frameStep(video.frameRate);
    onGrid_ = isBelievable(video.frameRate);
    first_ = start;
  }
  last_ = start;
  lastDuration_ = toNanoseconds(time.duration, video.timeBase);
}

Rational TickChooser::tickFor(SinkKind kind, bool complete) const {
  const Rational common = common_.value();
  if (kind != kAvi) return fitted(kind, common, complete);
  // AVI states its tick as its rate, and has a chunk for each one.
  if (complete && onGrid_ && distanceFromTick(lastDuration_, step_) <= kOneMillisecond) return step_;
  return toNanoseconds(1, common) < kOneMillisecond ? kMillisecond : common;
}

Rational TickChooser::withMilliseconds(SinkKind kind, Rational tick, bool complete) const {
  return fitted(kind, commonTimeBase(tick, kMillisecond).value_or(kMicrosecond), complete);
}

// QuickTime counts the step between two frames in 31 bits.
Rational TickChooser::fitted(SinkKind kind, Rational tick, bool complete) const {
  constexpr Nanoseconds kAssumedPause = 6 * 3600 * kOneSecond;
  constexpr Rational kCoarsest{1, 10'000};  // that the muxer takes
  const Nanoseconds pause = complete ? std::max(longestStep_, lastDuration_) : kAssumedPause;
  for (const Rational choice : {tick, Rational{1, 90'000}}) {
    int32_t scale = choice.den;
    while (scale < kCoarsest.den) scale *= 2;
    if (!isQuickTime(kind) || rescaleUp(pause, kNanosecond, {1, scale}) < INT32_MAX) return choice;
  }
  return kCoarsest;
}

}  // namespace rdv
