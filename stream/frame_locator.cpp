#include "stream/frame_locator.h"

#include <fmt/core.h>

#include <algorithm>

#include "codec/common/damage.h"

namespace rdv {

FrameLocator::FrameLocator(ByteSource& source, const Index& index, uint64_t maxMemory)
    : reader_(source, Tolerance::kSalvage), index_(index), maxMemory_(maxMemory) {
  origin_ = startTime(index.keys.front());
}

Nanoseconds FrameLocator::startTime(const KeyPoint& key) const {
  return toNanoseconds(key.pts, index_.spans[key.span].video.timeBase) - origin_;
}

const FrameLocator::Group& FrameLocator::loadGroup(size_t key) {
  if (const auto known = groups_.find(key); known != groups_.end()) return known->second;
  const int64_t first = index_.keys[key].frame;
  const int64_t end = key + 1 < index_.keys.size() ? index_.keys[key + 1].frame : index_.frames;
  const auto frames = static_cast<uint64_t>(end - first);
  const uint64_t maxFrames = maxMemory_ / sizeof(Nanoseconds);
  if (frames > maxFrames) throw memoryError(std::min(frames, UINT64_MAX / 16) * sizeof(Nanoseconds));
  if (keptFrames_ + frames > maxFrames) {
    groups_.clear();
    keptFrames_ = 0;
  }
  keptFrames_ += frames;
  Group group{.end = startTime(index_.keys[key])};
  reader_.seek(index_.keys[key]);
  while (group.intact && first + std::ssize(group.starts) < end) {
    const std::optional<Record> record = reader_.next();
    const auto* frame = record ? std::get_if<StoredFrame>(&*record) : nullptr;
    group.intact = record && (frame == nullptr || frame->number == first + std::ssize(group.starts));
    if (!group.intact || frame == nullptr) continue;
    const Rational timeBase = reader_.video().timeBase;
    // A frame whose timestamp steps back is shown as soon as the frames before it allow.
    const Nanoseconds start = toNanoseconds(frame->time.pts, timeBase) - origin_;
    group.starts.push_back(group.starts.empty() ? start : std::max(start, group.starts.back()));
    group.end = start + toNanoseconds(frame->time.duration, timeBase);
  }
  return groups_[key] = std::move(group);
}

Nanoseconds FrameLocator::startOf(int64_t frame) {
  index_.requireFrame(frame);
  const KeyPoint& key = index_.keyForFrame(frame);
  if (frame == key.frame) return startTime(key);
  const Group& group = loadGroup(static_cast<size_t>(&key - index_.keys.data()));
  if (frame < key.frame || frame - key.frame >= std::ssize(group.starts)) {
    throw Error(ErrorKind::kDamaged, "is lost to damage").atFrame(frame);
  }
  return group.starts[static_cast<size_t>(frame - key.frame)];
}

int64_t FrameLocator::frameAt(Nanoseconds time) {
  const double seconds = toSeconds(time, kNanosecondTimeBase);
  if (time < 0 || (time > 0 && seconds >= index_.duration())) {
    throw Error(ErrorKind::kUsage,
                fmt::format("has no frame at {} s; it lasts from 0 to {:.3f} s", seconds, index_.duration()));
  }
  time += kTypedTimeSlack;
  // A key frame's timestamp may have stepped back behind that of an earlier frame, which is then still the one that
  // shows. So the search starts earlier by the largest step that is allowed.
  auto key = static_cast<size_t>(&index_.keyForSeconds(seconds - toSeconds(kMaxBackwardStep, kMicrosecondTimeBase)) -
                                 index_.keys.data());
  for (;; ++key) {
    const Group& group = loadGroup(key);
    const auto started = std::ranges::upper_bound(group.starts, time) - group.starts.begin();
    const bool allStarted = started == std::ssize(group.starts);
    if (allStarted && key + 1 < index_.keys.size() && startTime(index_.keys[key + 1]) <= time) continue;
    if (allStarted && !group.intact && time >= group.end) {
      throw Error(ErrorKind::kDamaged, fmt::format("the frame at {} s is lost to damage", seconds));
    }
    return index_.keys[key].frame + std::max<int64_t>(started - 1, 0);
  }
}

}  // namespace rdv
