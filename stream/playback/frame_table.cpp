#include "stream/playback/frame_table.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "codec/common/damage.h"

namespace rdv {
namespace {

// An audio packet that claims to be longer extends the recording by only this much.
constexpr Nanoseconds kMaxPacketDuration = 60 * kOneSecond;

// Returns the index of the last element of a sorted range that is not above the value, or 0 if there is none.
template <class Range, class Value, class Projection = std::identity>
size_t lastNotAbove(const Range& range, Value value, Projection projection = {}) {
  return std::max<ptrdiff_t>(std::ranges::upper_bound(range, value, {}, projection) - range.begin(), 1) - 1;
}

}  // namespace

FrameTable::FrameTable(const std::optional<Index>& index, uint64_t maxMemory)
    : indexed_(index && !index->keys.empty()), maxMemory_(maxMemory) {
  if (!indexed_) return;
  for (const KeyPoint& key : index->keys) {
    const Nanoseconds time = toNanoseconds(key.pts, index->spans[key.span].video.timeBase);
    if (!origin_) origin_ = time;
    extent_.end = std::max(extent_.end, time - *origin_);
    groups_.push_back({.key = key, .start = extent_.end, .end = extent_.end, .unread = true});
  }
  for (const FormatSpan& span : index->spans) {
    extent_.end = std::max(extent_.end, toNanoseconds(span.end, span.video.timeBase) - *origin_);
  }
  unreadGroups_ = groups_.size();
  extent_.frames = index->frames;
  extent_.ended = true;
}

size_t FrameTable::groupAtTime(Nanoseconds time) const { return lastNotAbove(groups_, time, &Group::start); }

size_t FrameTable::groupOfFrame(int64_t frame) const {
  return lastNotAbove(groups_, frame, [](const Group& group) { return group.key.frame; });
}

// Returns whether frames are missing between the group's last frame and the next key frame.
bool FrameTable::hasLossAfter(size_t group) const {
  const int64_t next = group + 1 < groups_.size() ? groups_[group + 1].key.frame : extent_.frames;
  return !groups_[group].unread && groups_[group].endFrame() < next;
}

FramePosition FrameTable::positionIn(size_t group, int64_t frame) const {
  const Group& entry = groups_[group];
  const size_t change = lastNotAbove(entry.changes, frame, &Change::frame);
  FramePosition position{frame, entry.changes[change].frame, entry.starts[toSize(frame - entry.key.frame)],
                         extent_.end};
  if (change + 1 < entry.changes.size()) {
    position.until = entry.changes[change + 1].start;
  } else if (entry.unread) {
    position.until = entry.starts.back();
  } else if (hasLossAfter(group)) {
    position.until = entry.end;
  } else if (group + 1 < groups_.size()) {
    position.until = groups_[group + 1].start;
  }
  return position;
}

// Returns the last undamaged frame in this group or an earlier one, or nothing if an unread group comes first.
std::optional<FramePosition> FrameTable::lastUpTo(size_t group) const {
  for (size_t i = group + 1; i-- > 0;) {
    if (groups_[i].unread) break;
    if (!groups_[i].starts.empty()) return positionIn(i, groups_[i].endFrame() - 1);
  }
  return std::nullopt;
}

// Returns the first undamaged frame after a group's loss. If there is none, the last frame before the loss shows to the
// end.
std::optional<FramePosition> FrameTable::firstAfterLoss(size_t group) const {
  size_t next = group + 1;
  while (next < groups_.size() && groups_[next].starts.empty() && !groups_[next].unread) ++next;
  if (next < groups_.size() && groups_[next].starts.empty()) return std::nullopt;
  std::optional<FramePosition> position =
      next < groups_.size() ? positionIn(next, groups_[next].key.frame) : lastUpTo(group);
  if (!position) return position;
  if (next == groups_.size()) position->until = extent_.end;
  while (group > 0 && groups_[group].starts.empty() && hasLossAfter(group - 1)) --group;
  position->lostFrom = groups_[group].endFrame();
  return position;
}

std::optional<FramePosition> FrameTable::atTime(Nanoseconds time) const {
  const std::lock_guard guard(*this);
  if (groups_.empty()) return std::nullopt;
  const size_t group = groupAtTime(time);
  const Group& entry = groups_[group];
  if (entry.unread && (entry.starts.empty() || time >= entry.starts.back())) return std::nullopt;
  if (entry.starts.empty() || (hasLossAfter(group) && time >= entry.end)) return firstAfterLoss(group);
  return positionIn(group, entry.key.frame + static_cast<int64_t>(lastNotAbove(entry.starts, time)));
}

std::optional<FramePosition> FrameTable::atFrame(int64_t frame, bool backwards) const {
  const std::lock_guard guard(*this);
  if (groups_.empty()) return std::nullopt;
  frame = std::max(frame, groups_.front().key.frame);
  const size_t group = groupOfFrame(frame);
  if (frame < groups_[group].endFrame()) return positionIn(group, frame);
  if (groups_[group].unread) return std::nullopt;
  if (!hasLossAfter(group)) return lastUpTo(group);
  const std::optional<FramePosition> before = backwards ? lastUpTo(group) : std::nullopt;
  return before ? before : firstAfterLoss(group);
}

std::vector<int64_t> FrameTable::picturesFrom(int64_t picture, int count) const {
  const std::lock_guard guard(*this);
  std::vector<int64_t> pictures;
  const ptrdiff_t direction = count < 0 ? -1 : 1;
  const auto wanted = [&] { return std::ssize(pictures) < count * direction; };
  const auto first = static_cast<ptrdiff_t>(groupOfFrame(picture));
  for (ptrdiff_t group = first; group >= 0 && group < std::ssize(groups_) && wanted(); group += direction) {
    const Group& entry = groups_[group];
    if (entry.unread && direction < 0 && group != first) break;
    auto i = static_cast<ptrdiff_t>(lastNotAbove(entry.changes, picture, &Change::frame));
    for (; i >= 0 && i < std::ssize(entry.changes) && wanted(); i += direction) {
      if ((entry.changes[i].frame - picture) * direction > 0) pictures.push_back(entry.changes[i].frame);
    }
    if (entry.unread && direction > 0) break;
  }
  return pictures;
}

std::optional<KeyPoint> FrameTable::keyForPicture(int64_t picture) const {
  const std::lock_guard guard(*this);
  if (groups_.empty()) return std::nullopt;
  const Group& group = groups_[groupOfFrame(picture)];
  return picture >= group.key.frame && picture < group.endFrame() ? std::optional(group.key) : std::nullopt;
}

std::optional<KeyPoint> FrameTable::keyForTime(Nanoseconds time) const {
  const std::lock_guard guard(*this);
  return groups_.empty() ? std::nullopt : std::optional(groups_[groupAtTime(time)].key);
}

Extent FrameTable::extent() const {
  const std::lock_guard guard(*this);
  return extent_;
}

Nanoseconds FrameTable::origin() const {
  const std::lock_guard guard(*this);
  return origin_.value_or(0);
}

bool FrameTable::allLost() const {
  const std::lock_guard guard(*this);
  return extent_.ended && unreadGroups_ == 0 &&
         std::ranges::all_of(groups_, [](const Group& group) { return group.starts.empty(); });
}

bool FrameTable::startIsLost() const {
  const std::lock_guard guard(*this);
  return !groups_.empty() && groups_.front().key.frame > 0 && gaps_.contains(0);
}

std::vector<Gap> FrameTable::gapsIn(int64_t after, int64_t last) const {
  const std::lock_guard guard(*this);
  std::vector<Gap> gaps;
  for (auto gap = gaps_.upper_bound(after); gap != gaps_.end() && gap->first <= last; ++gap) {
    gaps.push_back(gap->second);
  }
  return gaps;
}

std::vector<Change> FrameTable::changes() const {
  const std::lock_guard guard(*this);
  std::vector<Change> changes;
  for (const Group& group : groups_) changes.insert(changes.end(), group.changes.begin(), group.changes.end());
  return changes;
}

std::vector<Stretch> FrameTable::unreadStretches() const {
  const std::lock_guard guard(*this);
  std::vector<Stretch> stretches;
  for (size_t i = 0; i < groups_.size(); ++i) {
    if (!groups_[i].unread) continue;
    const Nanoseconds start = groups_[i].lastStart();
    if (stretches.empty() || stretches.back().end < start) stretches.push_back({.start = start});
    stretches.back().end = i + 1 < groups_.size() ? groups_[i + 1].start : extent_.end;
  }
  return stretches;
}

void FrameTable::setPlayhead(size_t group) {
  if (groups_.empty() || playheadKey_ == groups_[group].key.frame) return;
  playheadKey_ = groups_[group].key.frame;
  onPlayheadMoved();
}

void FrameTable::setPlayheadTime(Nanoseconds time) {
  const std::lock_guard guard(*this);
  setPlayhead(groupAtTime(time));
}

void FrameTable::setPlayheadFrame(int64_t frame) {
  const std::lock_guard guard(*this);
  setPlayhead(groupOfFrame(frame));
}

void FrameTable::addGap(const Loss& loss) {
  const Nanoseconds start = groups_.empty() ? 0 : groups_[groupOfFrame(loss.firstFrame)].end;
  gaps_[loss.firstFrame] = {loss, start};
  ++extent_.revision;
}

void FrameTable::markUndecodable(int64_t frame, const std::string& cause) {
  const std::lock_guard guard(*this);
  const size_t index = groupOfFrame(frame);
  Group& group = groups_[index];
  if (frame < group.key.frame || frame >= group.endFrame()) return;
  group.end = group.starts[toSize(frame - group.key.frame)];
  group.starts.resize(toSize(frame - group.key.frame));
  std::erase_if(group.changes, [&](const Change& change) { return change.frame >= frame; });
  group.truncated = true;
  Loss loss{.cause = cause, .firstFrame = frame};
  if (index + 1 < groups_.size()) loss.frames = groups_[index + 1].key.frame - frame;
  addGap(loss);
}

void FrameTable::add(const Loss& loss) {
  const std::lock_guard guard(*this);
  addGap(loss);
}

void FrameTable::addSound(const TrackPacket& packet, Rational timeBase) {
  const std::lock_guard guard(*this);
  if (!origin_ || !packet.pts || packet.discard) return;
  const Nanoseconds start = toNanoseconds(*packet.pts, timeBase) - *origin_;
  soundEnd_ = std::max(
      soundEnd_, start + std::clamp<Nanoseconds>(toNanoseconds(packet.duration, timeBase), 0, kMaxPacketDuration));
  if (indexed_) extent_.end = std::max(extent_.end, soundEnd_);
}

void FrameTable::add(const StoredFrame& frame, Rational timeBase) {
  const std::lock_guard guard(*this);
  const Packet& packet = frame.packet;
  if (!origin_) origin_ = toNanoseconds(frame.time.pts, timeBase);
  Nanoseconds start = toNanoseconds(frame.time.pts, timeBase) - *origin_;
  if (!indexed_ && packet.kind == FrameKind::kKey) {
    if (!groups_.empty()) start = std::max(start, groups_.back().lastStart());
    groups_.push_back({.key = {frame.keyOffset, frame.number, frame.time.pts}, .start = start});
    memory_ += sizeof(Group);
  }
  Group& group = groups_[groupOfFrame(frame.number)];
  start = std::max(start, group.lastStart());
  const Nanoseconds end = start + std::max<Nanoseconds>(toNanoseconds(frame.time.duration, timeBase), 0);
  extent_.end = std::max(extent_.end, end);
  extent_.lastStart = std::max(extent_.lastStart, start);
  extent_.frames = std::max(extent_.frames, frame.number + 1);
  ++extent_.revision;
  if (group.truncated || frame.number != group.endFrame()) return;
  group.starts.push_back(start);
  group.end = end;
  memory_ += sizeof start;
  if (packet.kind != FrameKind::kRepeat) {
    const uint8_t matchDistance = packet.digest == digests_[0] ? 1 : packet.digest == digests_[1] ? 2 : 0;
    const auto bytes = static_cast<uint32_t>(std::min<size_t>(packet.data.size(), UINT32_MAX));
    group.changes.push_back({frame.number, start, bytes, packet.kind == FrameKind::kKey, matchDistance});
    digests_ = {packet.digest, digests_[0]};
    memory_ += sizeof(Change);
  }
  requireMemory(memory_, maxMemory_);
}

void FrameTable::setEnded(bool ended, bool unfinished) {
  const std::lock_guard guard(*this);
  extent_.ended = ended;
  extent_.unfinished = unfinished;
  // While frames may still come, the clock must not run ahead of them.
  if (ended) extent_.end = std::max(extent_.end, soundEnd_);
}

std::optional<KeyPoint> FrameTable::nextToRead(int64_t from, int64_t end) {
  const std::lock_guard guard(*this);
  size_t group = groupOfFrame(from);
  for (; group < groups_.size() && groups_[group].key.frame < end; ++group) {
    if (std::exchange(groups_[group].unread, false)) --unreadGroups_;
  }
  ++extent_.revision;
  if (unreadGroups_ == 0) return std::nullopt;
  // The playhead's group and its neighbours come first. Then reading goes on from where it is, and wraps around.
  const size_t playhead = groupOfFrame(playheadKey_);
  if (groups_[playhead].unread) return groups_[playhead].key;
  if (playhead > 0 && groups_[playhead - 1].unread) return groups_[playhead - 1].key;
  if (playhead + 1 < groups_.size() && groups_[playhead + 1].unread) return groups_[playhead + 1].key;
  while (!groups_[group % groups_.size()].unread) ++group;
  return groups_[group % groups_.size()].key;
}

bool FrameTable::isNearPlayhead(uint64_t offset, uint64_t bytes) const {
  const size_t next = groupOfFrame(playheadKey_) + 1;
  return next >= groups_.size() || offset - groups_[next].key.offset < bytes;
}

uint64_t FrameTable::forgetBehindPlayhead(uint64_t bytes) {
  if (groups_.empty()) return 0;
  const uint64_t playing = groups_[groupOfFrame(playheadKey_)].key.offset;
  while (groups_.size() > 1 && groups_[1].key.offset + bytes < playing) {
    const Group& old = groups_.front();
    memory_ -= sizeof(Group) + old.starts.size() * sizeof(Nanoseconds) + old.changes.size() * sizeof(Change);
    groups_.pop_front();
    extent_.start = groups_.front().start;
  }
  return groups_.front().key.offset;
}

}  // namespace rdv
