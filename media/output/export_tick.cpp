#include "media/output/export_tick.h"

#include <algorithm>

#include "core/time_base.h"
#include "media/input/frame_clock.h"

namespace rdv {

bool TickChooser::needsAllFrames(SinkKind kind) { return kind == SinkKind::kAvi || isQuickTime(kind); }

void TickChooser::add(const VideoDescription& video, FrameTime time) {
  const Nanoseconds start = toNanoseconds(time.pts, video.timeBase);
  if (commonTimeBase_) {
    commonTimeBase_ = commonTimeBase(*commonTimeBase_, video.timeBase).value_or(kMicrosecondTimeBase);
    longestInterval_ = std::max(longestInterval_, start - lastStart_);
    // The tolerance covers timestamps that were rounded to milliseconds.
    onGrid_ = onGrid_ && start - lastStart_ > toNanoseconds(1, frameStep_) / 2 &&
              distanceFromTick(start - firstStart_, frameStep_) <= kOneMillisecond * 3 / 4;
  } else {
    commonTimeBase_ = video.timeBase;
    frameStep_ = framePeriod(video.frameRate);
    onGrid_ = isPlausibleFrameRate(video.frameRate);
    firstStart_ = start;
  }
  lastStart_ = start;
  lastDuration_ = toNanoseconds(time.duration, video.timeBase);
}

Rational TickChooser::tickFor(SinkKind kind, bool complete) const {
  const Rational common = commonTimeBase_.value();
  if (kind != SinkKind::kAvi) return coarsenedToFit(kind, common, complete);
  // AVI states its tick as its frame rate, and has a chunk for every tick.
  if (complete && onGrid_ && distanceFromTick(lastDuration_, frameStep_) <= kOneMillisecond) return frameStep_;
  return toNanoseconds(1, common) < kOneMillisecond ? kMillisecondTimeBase : common;
}

Rational TickChooser::withMilliseconds(SinkKind kind, Rational tick, bool complete) const {
  return coarsenedToFit(kind, commonTimeBase(tick, kMillisecondTimeBase).value_or(kMicrosecondTimeBase), complete);
}

// MOV and MP4 count the interval between two frames in 31 bits. Returns `tick` if the longest pause fits, and otherwise
// a coarser one. If not all frames are known, a pause of six hours must fit.
Rational TickChooser::coarsenedToFit(SinkKind kind, Rational tick, bool complete) const {
  constexpr Nanoseconds kAssumedPause = 6 * 3600 * kOneSecond;
  constexpr Rational kCoarsest{1, 10'000};  // The muxer doubles a time scale until it is at least this fine.
  const Nanoseconds pause = complete ? std::max(longestInterval_, lastDuration_) : kAssumedPause;
  for (const Rational choice : {tick, Rational{1, 90'000}}) {
    int32_t scale = choice.den;
    while (scale < kCoarsest.den) scale *= 2;
    if (!isQuickTime(kind) || rescaleUp(pause, kNanosecondTimeBase, {1, scale}) < INT32_MAX) return choice;
  }
  return kCoarsest;
}

}  // namespace rdv
