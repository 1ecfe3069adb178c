#include "player/play/transport.h"

#include <fmt/core.h>

#include <algorithm>

namespace rdv::player {
namespace {

// The clock waits for a decoder that is further behind than this, in real time.
constexpr double kMaxLag = 200 * kMillisecond;
// A skipped idle stretch still shows this long, so that its picture can be read.
constexpr Nanoseconds kIdleShown = kIdleTime / 2;
// Live frames come in bunches, which this evens out. With sound, which stutters at every jump, it is the longer time.
constexpr Nanoseconds kMaxLiveLag = 60 * kMillisecond;
constexpr Nanoseconds kSoundLag = 300 * kMillisecond;
constexpr std::chrono::seconds kActivityPeriod{1};
constexpr int kMaxCounted = 4096;  // pictures dropped at one go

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
  ask(byTime ? Request{Request::Kind::kTime, *settings.from} : Request{Request::Kind::kFrame, settings.frame});
}

void Transport::ask(Request request) {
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
  ask(time <= extent.start ? Request{Request::Kind::kFrame, 0}
                           : Request{Request::Kind::kTime, std::min(time, extent.end)});
}

void Transport::step(int64_t frames) {
  setPaused(true);
  ask({Request::Kind::kStep, frames});
}

void Transport::stepChanges(int changes) {
  setPaused(true);
  ask({Request::Kind::kChanges, changes});
}

Nanoseconds Transport::target() const {
  const auto last = std::find_if(requests_.rbegin(), requests_.rend(), [](const Request& request) {
    return request.kind == Request::Kind::kTime || (request.kind == Request::Kind::kFrame && request.value == 0);
  });
  return last != requests_.rend() ? last->value : clock_.at(now_);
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
  if (paused) clock_.holdAt(behind_ ? spot_.start : clock_.at(now_));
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
  // A short recording is cheap to go through again.
  constexpr uint64_t kCheap = 20'000;
  if (revision != activityRevision_ &&
      (revision < kCheap || !activityTime_ || now_ - *activityTime_ >= kActivityPeriod)) {
    activity_ = Activity(frameTable_);
    activityRevision_ = revision;
    activityTime_ = now_;
  }
  return activity_;
}

std::shared_ptr<const CachedPicture> Transport::shotBefore() const {
  const std::vector<int64_t> before = frameTable_.picturesFrom(spot_.picture, -1);
  return before.empty() ? nullptr : cache_.find(before.front());
}

void Transport::update(Moment now) {
  now_ = now;
  nextUpdate_.reset();
  const Extent extent = frameTable_.extent();
  if (std::exchange(revision_, extent.revision) != extent.revision) cache_.nudge();
  if (unpaced_ && !paused_ && requests_.empty()) requests_.push_back({Request::Kind::kStep, 1});
  if (!requests_.empty()) {
    clock_.holdAt(clock_.at(now));
    if (!pursue(requests_.front(), extent)) return;
    requests_.pop_front();
    // Playing goes on once this frame has been drawn.
    if (!requests_.empty() || (!paused_ && !atEnd_)) nextUpdate_ = now;
  } else if (paused_) {
    focusOn(spot_.picture);
  } else {
    play(extent);
  }
}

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
      fmt::format("frame {}, after {:.3f} s", extent.frames - 1, toSeconds(extent.end, kNanosecond));
  if (!frameTable_.gapsIn(extent.frames - 1, INT64_MAX).empty())
    throw Error(ErrorKind::kDamaged, "the file is damaged beyond " + end);
  if (extent.unfinished) throw Error(ErrorKind::kUnfinished, "the file is unfinished, and ends with " + end);
  throw Error(ErrorKind::kFailed, "has no such frame: it ends with " + end);
}

int64_t Transport::frameOf(Request request) const {
  if (request.kind == Request::Kind::kStep) return spot_.frame + request.value;
  if (request.kind != Request::Kind::kChanges) return request.value;
  // Going back from a repeat first reaches the frame that it repeats.
  const int64_t count = request.value + (request.value < 0 && spot_.frame > spot_.picture ? 1 : 0);
  const std::vector<int64_t> pictures = frameTable_.picturesFrom(spot_.picture, static_cast<int>(count));
  if (!pictures.empty()) return pictures.back();
  return request.value < 0 ? spot_.picture : spot_.frame;
}

// True once the request's frame shows.
bool Transport::pursue(Request request, const Extent& extent) {
  const bool byTime = request.kind == Request::Kind::kTime;
  const bool stepping = request.kind == Request::Kind::kStep;
  const int64_t frame = frameOf(request);
  byTime ? frameTable_.aimAtTime(request.value) : frameTable_.aimAtFrame(frame);
  if (!shot_ && !startIsKnown(request, extent)) return false;
  std::optional<FramePosition> spot =
      byTime ? frameTable_.atTime(request.value) : frameTable_.atFrame(frame, frame < spot_.frame && stepping);
  // A seek back that ends in a loss goes on to the frame before it.
  if (spot && spot->lostFrom && byTime && shot_ && request.value < spot_.start) {
    const int64_t lostFrom = *spot->lostFrom;
    spot = frameTable_.atFrame(lostFrom, true);
    if (spot) spot->lostFrom = lostFrom;
  }
  if (!spot) return false;
  focusOn(spot->picture);
  std::shared_ptr<const CachedPicture> shot = cache_.find(spot->picture);
  if (!shot) return false;
  if (stepping && request.value > 0 && spot->frame <= spot_.frame) {
    if (unpaced_ && !extent.ended) return false;
    reachEnd(extent);
    return true;
  }
  if (spot->lostFrom) noteLosses(*spot->lostFrom - 1, std::max(spot->frame, *spot->lostFrom));
  if (request.kind == Request::Kind::kChanges)
    noteLosses(std::min(spot_.frame, spot->frame), std::max(spot_.frame, spot->frame));
  if (!shot_ && frameTable_.startIsLost()) noteLosses(-1, 0);
  show(*spot, std::move(shot), stepping && request.value == 1 && !spot->lostFrom);
  clock_.holdAt(byTime ? std::max(request.value, spot->start) : spot->start);
  return true;
}

void Transport::play(Extent extent) {
  const bool cushioned = waitsForSound_ && !extent.ended;
  if (cushioned) extent.end = std::max(extent.end - kSoundLag, spot_.start);
  Nanoseconds time = std::min(clock_.at(now_), extent.end);
  if (following_ && !extent.ended) {
    const Nanoseconds newest = cushioned ? extent.end : extent.lastStart;
    const Nanoseconds most = cushioned ? kSoundLag : kMaxLiveLag;
    if (newest - time > most) clock_.holdAt(time = newest - most / 4);
  }
  frameTable_.aimAtTime(time);
  const std::optional<FramePosition> due = frameTable_.atTime(time);
  behind_ = true;
  if (!due) return clock_.holdAt(time);
  if (due->start > time) clock_.holdAt(time = due->start);  // over a loss
  focusOn(due->picture);
  std::shared_ptr<const CachedPicture> shot = due->picture == spot_.picture ? shot_ : cache_.findUpTo(due->picture);
  if (!shot || shot->picture != due->picture) {
    const std::optional<FramePosition> late =
        shot && shot->picture > spot_.picture ? frameTable_.atFrame(shot->picture) : std::nullopt;
    if (late && late->picture == shot->picture) show(*late, std::move(shot), true);
    const Nanoseconds limit = spot_.until + std::llround(kMaxLag * clock_.speed());
    if (time >= limit) return clock_.holdAt(std::max(limit, std::min(time, due->start)));
    if (clock_.running()) nextUpdate_ = clock_.when(limit);
    return;
  }
  behind_ = false;
  show(*due, std::move(shot), true);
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
    nextUpdate_ = std::min(nextUpdate_.value_or(Moment::max()), clock_.when(idle->start + kIdleShown));
    return;
  }
  seekTo(idle->end);
  nextUpdate_ = now_;
}

void Transport::reachEnd(const Extent& extent) {
  if (!extent.ended) {
    atEnd_ = false;
  } else if (!std::exchange(atEnd_, true)) {
    noteLosses(spot_.frame, INT64_MAX);
    if (extent.unfinished) {
      losses_.push_back({ErrorKind::kUnfinished, "the file is unfinished: its end is missing", 0, extent.frames});
    }
  }
  // A recording without duration would loop as fast as it can.
  if (!atEnd_ || !loop_ || paused_ || extent.end == extent.start) return;
  seekTo(0);
  nextUpdate_ = now_;
}

void Transport::show(const FramePosition& spot, std::shared_ptr<const CachedPicture> shot, bool inTurn) {
  const bool newPicture = !shot_ || spot.picture != spot_.picture;
  if (inTurn) noteLosses(spot_.frame, spot.frame);
  if (inTurn && newPicture && spot.picture > spot_.frame + 1) {
    const int most = static_cast<int>(std::min<int64_t>(spot.picture - spot_.frame, kMaxCounted));
    progress_.dropped += std::ranges::count_if(frameTable_.picturesFrom(spot_.picture, most),
                                               [&](int64_t picture) { return picture < spot.picture; });
  }
  progress_.frames += inTurn && !spot.lostFrom ? std::max<int64_t>(spot.frame - spot_.frame, 0)
                                               : (newPicture || spot.frame != spot_.frame ? 1 : 0);
  progress_.pictures += newPicture ? 1 : 0;
  spot_ = spot;
  shot_ = std::move(shot);
}

void Transport::noteLosses(int64_t after, int64_t last) {
  for (Gap& gap : frameTable_.gapsIn(after, last)) losses_.push_back(std::move(gap.loss));
}

void Transport::focusOn(int64_t picture) {
  const Focus::Next next = paused_ || atEnd_ ? Focus::Next::kEitherWay : Focus::Next::kAhead;
  cache_.setFocus({picture, shot_ ? next : Focus::Next::kNone});
}

}  // namespace rdv::player
