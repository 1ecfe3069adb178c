#include "player/play/transport.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::player {
namespace {

// If the decoder falls further behind than this, the clock waits for it. This is real time, whatever the speed.
constexpr double kMaxLag = 200 * kOneMillisecond;
// A skipped idle stretch still shows this long, so that its picture can be read.
constexpr Nanoseconds kIdleShown = kIdleTime / 2;
// Live frames arrive in bursts, so playing may fall kMaxLiveLag behind before it jumps ahead. Sound stutters at every
// jump, so with sound the limit is kSoundLag. Playing with sound also stays kSoundLag behind the end of a recording
// that grows.
constexpr Nanoseconds kMaxLiveLag = 60 * kOneMillisecond;
constexpr Nanoseconds kSoundLag = 300 * kOneMillisecond;
constexpr std::chrono::seconds kActivityPeriod{1};  // how often the activity of a long, growing recording is computed
constexpr int kMaxCountedDrops = 4096;              // the most dropped pictures that one update counts

}  // namespace

Transport::Transport(FrameTable& frameTable, PictureCache& cache, const PlaySettings& settings)
    : frameTable_(frameTable),
      cache_(cache),
      paused_(settings.paused),
      loop_(settings.loop),
      unpaced_(settings.unpaced) {
  setSpeed(settings.speed);
  // Several frames may share the time 0, and playing starts with the first.
  const bool byTime = settings.from.value_or(0) > 0;
  enqueue(byTime ? Request{Request::Kind::kTime, *settings.from} : Request{Request::Kind::kFrame, settings.frame});
}

// Queues a request. A seek replaces all that wait behind the first, and consecutive steps of one kind add up.
void Transport::enqueue(Request request) {
  atEnd_ = false;
  if (request.kind == Request::Kind::kTime || request.kind == Request::Kind::kFrame) {
    requests_.resize(std::min<size_t>(requests_.size(), 1));
  } else if (requests_.size() > 1 && requests_.back().kind == request.kind) {
    requests_.back().value += request.value;
    return;
  }
  requests_.push_back(request);
}

void Transport::seekTo(Nanoseconds time) {
  const Extent extent = frameTable_.extent();
  following_ = live_ && time >= extent.end;
  enqueue(time <= extent.start ? Request{Request::Kind::kFrame, 0}
                               : Request{Request::Kind::kTime, std::min(time, extent.end)});
}

void Transport::seekToFrame(int64_t frame, Nanoseconds time) {
  following_ = false;
  enqueue({Request::Kind::kFrame, frame, time});
}

void Transport::step(int64_t frames) {
  setPaused(true);
  enqueue({Request::Kind::kStep, frames});
}

void Transport::stepChanges(int changes) {
  setPaused(true);
  enqueue({Request::Kind::kChanges, changes});
}

Nanoseconds Transport::target() const {
  const auto last = std::find_if(requests_.rbegin(), requests_.rend(), [](const Request& request) {
    return request.kind == Request::Kind::kTime || request.frameTime ||
           (request.kind == Request::Kind::kFrame && request.value == 0);
  });
  return last != requests_.rend() ? last->frameTime.value_or(last->value) : clock_.at(now_);
}

bool Transport::jumpIdle() {
  const std::optional<IdleStretch> idle = activity().idleAfter(target());
  if (idle) seekTo(idle->end);
  return idle.has_value();
}

void Transport::setPaused(bool paused) {
  if (paused == paused_) return;
  paused_ = paused;
  following_ = following_ && !paused;
  // The frame that the user saw is the one that stays.
  if (paused) clock_.holdAt(behind_ ? position_.start : clock_.at(now_));
  behind_ = false;
}

void Transport::togglePause() {
  const Extent extent = frameTable_.extent();
  const bool again = atEnd_ || (paused_ && extent.ended && target() >= extent.end);
  setPaused(!again && !paused_);
  if (again) seekTo(0);
}

void Transport::setSpeed(double speed) { clock_.setSpeed(std::clamp(speed, kSlowestSpeed, kFastestSpeed), now_); }

const Activity& Transport::activity() {
  const uint64_t revision = frameTable_.extent().revision;
  // The revision is about the number of frames. A table with fewer than this is cheap to go through at every change.
  constexpr uint64_t kCheapRevisions = 20'000;
  if (revision != activityRevision_ &&
      (revision < kCheapRevisions || !activityTime_ || now_ - *activityTime_ >= kActivityPeriod)) {
    activity_ = Activity(frameTable_);
    activityRevision_ = revision;
    activityTime_ = now_;
  }
  return activity_;
}

std::shared_ptr<const CachedPicture> Transport::previousPicture() const {
  const std::vector<int64_t> before = frameTable_.picturesFrom(position_.picture, -1);
  return before.empty() ? nullptr : cache_.find(before.front());
}

void Transport::update(TimePoint now) {
  now_ = now;
  nextUpdate_.reset();
  const Extent extent = frameTable_.extent();
  if (std::exchange(revision_, extent.revision) != extent.revision) cache_.nudge();
  if (unpaced_ && !paused_ && requests_.empty()) requests_.push_back({Request::Kind::kStep, 1});
  if (!requests_.empty()) {
    clock_.holdAt(clock_.at(now));
    if (!tryRequest(requests_.front(), extent)) return;
    requests_.pop_front();
    // Playing goes on once this frame has been drawn.
    if (!requests_.empty() || (!paused_ && !atEnd_)) nextUpdate_ = now;
  } else if (paused_) {
    focusOn(position_.picture);
  } else {
    play(extent);
  }
}

// Returns whether the table has reached the place to start from. Throws if it never will.
bool Transport::startIsKnown(Request request, const Extent& extent) const {
  if (frameTable_.allLost()) {
    const std::vector<Gap> gaps = frameTable_.gapsIn(-1, INT64_MAX);
    if (gaps.empty()) throw Error(ErrorKind::kUnfinished, "the file ends before its first frame");
    throw Error(ErrorKind::kDamaged, "no frame is whole: " + gaps.front().loss.cause);
  }
  const bool byTime = request.kind == Request::Kind::kTime;
  if (request.value < (byTime ? extent.end : extent.frames)) return true;
  if (!extent.ended) return false;
  const std::string end =
      fmt::format("frame {}, after {:.3f} s", extent.frames - 1, toSeconds(extent.end, kNanosecondTimeBase));
  if (!frameTable_.gapsIn(extent.frames - 1, INT64_MAX).empty())
    throw Error(ErrorKind::kDamaged, "the file is damaged beyond " + end);
  if (extent.unfinished) throw Error(ErrorKind::kUnfinished, "the file is unfinished, and ends with " + end);
  throw Error(ErrorKind::kFailed, "has no such frame: it ends with " + end);
}

// Returns the frame that a request leads to. The result means nothing for a seek by time.
int64_t Transport::requestedFrame(Request request) const {
  if (request.kind == Request::Kind::kStep) return position_.frame + request.value;
  if (request.kind != Request::Kind::kChanges) return request.value;
  // Going back from a repeat first reaches the frame that it repeats.
  const int64_t count = request.value + (request.value < 0 && position_.frame > position_.picture ? 1 : 0);
  const std::vector<int64_t> pictures = frameTable_.picturesFrom(position_.picture, static_cast<int>(count));
  if (!pictures.empty()) return pictures.back();
  return request.value < 0 ? position_.picture : position_.frame;
}

// Works on a request, and returns true once its frame is showing.
bool Transport::tryRequest(Request request, const Extent& extent) {
  const bool byTime = request.kind == Request::Kind::kTime;
  const bool stepping = request.kind == Request::Kind::kStep;
  const int64_t frame = requestedFrame(request);
  byTime ? frameTable_.setPlayheadTime(request.value) : frameTable_.setPlayheadFrame(frame);
  if (!picture_ && !startIsKnown(request, extent)) return false;
  std::optional<FramePosition> position =
      byTime ? frameTable_.atTime(request.value) : frameTable_.atFrame(frame, frame < position_.frame && stepping);
  // A seek backwards that lands in a loss goes on to the frame before the loss.
  if (position && position->lostFrom && byTime && picture_ && request.value < position_.start) {
    const int64_t lostFrom = *position->lostFrom;
    position = frameTable_.atFrame(lostFrom, true);
    if (position) position->lostFrom = lostFrom;
  }
  if (!position) return false;
  focusOn(position->picture);
  std::shared_ptr<const CachedPicture> picture = cache_.find(position->picture);
  if (!picture) return false;
  // A step forwards that gets no further has met the end.
  if (stepping && request.value > 0 && position->frame <= position_.frame) {
    if (unpaced_ && !extent.ended) return false;
    reachEnd(extent);
    return true;
  }
  if (position->lostFrom) collectLosses(*position->lostFrom - 1, std::max(position->frame, *position->lostFrom));
  if (request.kind == Request::Kind::kChanges)
    collectLosses(std::min(position_.frame, position->frame), std::max(position_.frame, position->frame));
  if (!picture_ && frameTable_.startIsLost()) collectLosses(-1, 0);
  show(*position, std::move(picture), stepping && request.value == 1 && !position->lostFrom);
  clock_.holdAt(byTime ? std::max(request.value, position->start) : position->start);
  return true;
}

// Shows the frame that is due by the clock, and plans the next update.
void Transport::play(Extent extent) {
  const bool leavesRoomForSound = waitsForSound_ && !extent.ended;
  if (leavesRoomForSound) extent.end = std::max(extent.end - kSoundLag, position_.start);
  Nanoseconds time = std::min(clock_.at(now_), extent.end);
  if (following_ && !extent.ended) {
    const Nanoseconds newest = leavesRoomForSound ? extent.end : extent.lastStart;
    const Nanoseconds maxLag = leavesRoomForSound ? kSoundLag : kMaxLiveLag;
    if (newest - time > maxLag) clock_.holdAt(time = newest - maxLag / 4);
  }
  frameTable_.setPlayheadTime(time);
  const std::optional<FramePosition> due = frameTable_.atTime(time);
  behind_ = true;
  if (!due) return clock_.holdAt(time);
  if (due->start > time) clock_.holdAt(time = due->start);  // The clock jumps over a loss.
  focusOn(due->picture);
  std::shared_ptr<const CachedPicture> picture =
      due->picture == position_.picture ? picture_ : cache_.findUpTo(due->picture);
  // If the picture is late, this shows the newest one that is ready, and lets the clock run on for at most kMaxLag.
  if (!picture || picture->number != due->picture) {
    const std::optional<FramePosition> late =
        picture && picture->number > position_.picture ? frameTable_.atFrame(picture->number) : std::nullopt;
    if (late && late->picture == picture->number) show(*late, std::move(picture), true);
    const Nanoseconds limit = position_.until + std::llround(kMaxLag * clock_.speed());
    if (time >= limit) return clock_.holdAt(std::max(limit, std::min(time, due->start)));
    if (clock_.running()) nextUpdate_ = clock_.when(limit);
    return;
  }
  behind_ = false;
  show(*due, std::move(picture), true);
  // If the frame on screen lies before the loss that it stands in for, no undamaged frame follows.
  const bool nothingLeft = due->lostFrom > due->frame && extent.ended;
  if (time == extent.end || nothingLeft) {
    clock_.holdAt(time);
    return reachEnd(extent);
  }
  atEnd_ = false;
  clock_.run(now_);
  nextUpdate_ = clock_.when(std::min(due->until, extent.end));
  if (skipsIdle_) skipIdle(time);
}

void Transport::skipIdle(Nanoseconds time) {
  const std::optional<IdleStretch> idle = activity().idleAfter(time);
  if (!idle) return;
  if (time < idle->start + kIdleShown) {
    nextUpdate_ = std::min(nextUpdate_.value_or(TimePoint::max()), clock_.when(idle->start + kIdleShown));
    return;
  }
  seekTo(idle->end);
  nextUpdate_ = now_;
}

void Transport::reachEnd(const Extent& extent) {
  if (!extent.ended) {
    atEnd_ = false;
  } else if (!std::exchange(atEnd_, true)) {
    collectLosses(position_.frame, INT64_MAX);
    if (extent.unfinished) {
      losses_.push_back({ErrorKind::kUnfinished, "the file is unfinished: its end is missing", 0, extent.frames});
    }
  }
  // A recording without duration would loop as fast as it can.
  if (!atEnd_ || !loop_ || paused_ || extent.end == extent.start) return;
  seekTo(0);
  nextUpdate_ = now_;
}

// `inOrder` says that playing has run on to this frame and has not jumped, so the frames in between count as played and
// their pictures as dropped.
void Transport::show(const FramePosition& position, std::shared_ptr<const CachedPicture> picture, bool inOrder) {
  const bool newPicture = !picture_ || position.picture != position_.picture;
  if (inOrder) collectLosses(position_.frame, position.frame);
  if (inOrder && newPicture && position.picture > position_.frame + 1) {
    const int limit = static_cast<int>(std::min<int64_t>(position.picture - position_.frame, kMaxCountedDrops));
    progress_.dropped += std::ranges::count_if(frameTable_.picturesFrom(position_.picture, limit),
                                               [&](int64_t number) { return number < position.picture; });
  }
  progress_.frames += inOrder && !position.lostFrom ? std::max<int64_t>(position.frame - position_.frame, 0)
                                                    : (newPicture || position.frame != position_.frame ? 1 : 0);
  progress_.pictures += newPicture ? 1 : 0;
  position_ = position;
  picture_ = std::move(picture);
}

void Transport::collectLosses(int64_t after, int64_t last) {
  for (Gap& gap : frameTable_.gapsIn(after, last)) losses_.push_back(std::move(gap.loss));
}

// Before the first picture is shown, nothing is decoded ahead, so that it appears sooner.
void Transport::focusOn(int64_t picture) {
  const Focus::Next next = paused_ || atEnd_ ? Focus::Next::kEitherWay : Focus::Next::kAhead;
  cache_.setFocus({picture, picture_ ? next : Focus::Next::kNone});
}

}  // namespace rdv::player
