#include "capture/recording_clock.h"

#include <algorithm>

#include "platform/wall_clock.h"

namespace rdv::capture {

void RecordingClock::start(Moment origin) {
  const std::lock_guard lock(mutex_);
  origin_ = origin;
}

void RecordingClock::setPaused(bool paused, std::optional<Moment> moment) {
  const std::lock_guard lock(mutex_);
  if (paused == (!pauses_.empty() && pauses_.back().end == Moment::max())) return;
  // The time is read under the lock, so that no other thread has already taken it to be recorded.
  const Moment now = moment.value_or(momentNow());
  if (paused) {
    pauses_.push_back({now, Moment::max(), pausedBefore(now)});
  } else {
    pauses_.back().end = now;
  }
}

bool RecordingClock::isPaused() const {
  const std::lock_guard lock(mutex_);
  return !pauses_.empty() && pauses_.back().end == Moment::max();
}

// Returns the last pause that began by this moment, or null.
const RecordingClock::Pause* RecordingClock::findPause(Moment moment) const {
  const auto later = std::ranges::upper_bound(pauses_, moment, {}, &Pause::begin);
  return later == pauses_.begin() ? nullptr : &*(later - 1);
}

std::chrono::nanoseconds RecordingClock::pausedBefore(Moment moment) const {
  const Pause* pause = findPause(moment);
  return pause == nullptr ? std::chrono::nanoseconds(0)
                          : pause->earlier + (std::min(moment, pause->end) - pause->begin);
}

Nanoseconds RecordingClock::timeAt(Moment moment) const {
  const std::lock_guard lock(mutex_);
  return origin_ ? (moment - *origin_ - pausedBefore(moment) + pausedBefore(*origin_)).count() : 0;
}

int64_t RecordingClock::wallClockOrigin(Moment moment) const {
  return wallClockAt(moment - std::chrono::nanoseconds(timeAt(moment)));
}

std::vector<RecordingClock::Stretch> RecordingClock::recordedParts(Stretch stretch) const {
  const std::lock_guard lock(mutex_);
  std::vector<Stretch> parts;
  if (!origin_) return parts;
  Moment begin = std::max(stretch.begin, *origin_);
  for (auto pause = std::ranges::upper_bound(pauses_, begin, {}, &Pause::end);
       pause != pauses_.end() && pause->begin < stretch.end; begin = pause++->end) {
    if (begin < pause->begin) parts.push_back({begin, pause->begin});
  }
  if (begin < stretch.end) parts.push_back({begin, stretch.end});
  return parts;
}

bool RecordingClock::runsThrough(Stretch stretch) const {
  const std::lock_guard lock(mutex_);
  const Pause* pause = findPause(stretch.end);
  return pause == nullptr || pause->end <= stretch.begin;
}

std::optional<Moment> RecordingClock::lastPauseBefore(Moment moment) const {
  const std::lock_guard lock(mutex_);
  const Pause* pause = findPause(moment);
  return pause == nullptr ? std::nullopt : std::optional(pause->begin);
}

}  // namespace rdv::capture
