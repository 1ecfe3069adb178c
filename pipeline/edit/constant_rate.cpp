#include "pipeline/edit/constant_rate.h"

#include <algorithm>
#include <utility>

namespace rdv {
namespace {

// A frame that is late by no more than this still counts for its tick, since times are rounded and recorders jitter.
constexpr Nanoseconds kSlack = 4'000'000;
// A GIF frame can last at most 655.35 s, so a longer pause is divided.
constexpr Nanoseconds kMaxMergedDuration = 600'000'000'000;

}  // namespace

int64_t ticksBefore(Nanoseconds start, Rational tick) {
  const Nanoseconds slack = std::min(kSlack, toNanoseconds(1, tick) / 4);
  return rescaleDown(start - slack - 1, kNanosecondTimeBase, tick) + 1;
}

void ConstantRate::take(const Frame& frame) {
  if (!first_) start(frame);
  end_ = std::max(end_, frame.end());
  if (!frame.repeat || !mergesRepeats_) passUntil(frame.start);
  if (!frame.repeat || frame.video != inputVideo_) hold(frame);
  held_.extras.sideData = frame.extras.sideData;
}

void ConstantRate::finish() {
  passUntil(end_, ticks_ == 0 ? 1 : 0);
  if (picture_ && !held_.repeat) ++dropped_;
}

void ConstantRate::start(const Frame& frame) {
  first_ = end_ = frame.start;
  firstTime_ = toNanoseconds(frame.time.pts, frame.video->timeBase);
}

void ConstantRate::hold(const Frame& frame) {
  if (picture_ && !held_.repeat) ++dropped_;
  if (!inputVideo_ || inputVideo_->format != frame.video->format) picture_.emplace(frame.video->format);
  if (std::exchange(inputVideo_, frame.video) != frame.video) {
    auto video = std::make_shared<VideoDescription>(*frame.video);
    video->timeBase = kNanosecondTimeBase;
    video->frameRate = reciprocal(tick_);
    held_.video = std::move(video);
  }
  copyPixels(inputVideo_->format, frame.picture, picture_->mutableView());
  held_.picture = picture_->view();
  held_.repeat = false;
}

void ConstantRate::passUntil(Nanoseconds start, int64_t minTicks) {
  if (!picture_) return;
  const int64_t end = std::max(ticksBefore(start - *first_, tick_), ticks_ + minTicks);
  const int64_t longest =
      mergesRepeats_ ? std::max<int64_t>(rescaleDown(kMaxMergedDuration, kNanosecondTimeBase, tick_), 1) : 1;
  while (ticks_ < end) {
    held_.number = ticks_;
    held_.start = toNanoseconds(ticks_, tick_);
    ticks_ += std::min(longest, end - ticks_);
    held_.time = {firstTime_ + held_.start, toNanoseconds(ticks_, tick_) - held_.start};
    next_.take(held_);
    held_.repeat = true;
  }
}

}  // namespace rdv
