#include "stream/playback/activity.h"

#include <algorithm>
#include <cmath>

namespace rdv {
namespace {

// Carets and clocks change less often than typing does, and by no more than a character or two. So a change is ignored
// if no other lies within kIsolationTime of it, and it is either tiny or undoes the one before.
constexpr Nanoseconds kIsolationTime = 400 * kOneMillisecond;
constexpr uint32_t kTinyBytes = 64;

// Estimates how much has changed; 0 means nothing. Some codecs spend a fixed amount on every delta, so the smallest
// delta is subtracted. Others write only key frames, and there the difference in size is the only sign.
uint32_t changeWeight(const Change& change, const Change& before, uint32_t smallestDelta) {
  if (change.matchDistance == 1) return 0;
  if (!change.key) return change.bytes - smallestDelta + 1;
  return before.key ? std::max(change.bytes, before.bytes) - std::min(change.bytes, before.bytes) + 1 : kTinyBytes;
}

}  // namespace

Activity::Activity(const FrameTable& frameTable) : extent_(frameTable.extent()) {
  const std::vector<Change> changes = frameTable.changes();
  uint32_t smallestDelta = UINT32_MAX;
  for (const Change& change : changes)
    smallestDelta = change.key ? smallestDelta : std::min(smallestDelta, change.bytes);
  Nanoseconds lastEvent = extent_.start;
  const auto noteEvent = [&](Nanoseconds time) {
    if (time - lastEvent >= kIdleTime) idle_.push_back({lastEvent, time});
    lastEvent = std::max(lastEvent, time);
  };
  for (size_t i = 1; i < changes.size(); ++i) {
    const Change& change = changes[i];
    const uint32_t weight = changeWeight(change, changes[i - 1], smallestDelta);
    const bool isolated = change.start - changes[i - 1].start >= kIsolationTime &&
                          (i + 1 == changes.size() || changes[i + 1].start - change.start >= kIsolationTime);
    if (weight == 0 || (isolated && (change.matchDistance == 2 || change.bytes < kTinyBytes))) continue;
    events_.push_back({change.start, weight});
    noteEvent(change.start);
  }
  noteEvent(extent_.end);
}

std::vector<float> Activity::levels(size_t parts) const {
  std::vector<float> levels(parts);
  if (parts == 0 || events_.empty()) return levels;
  const double partsPerTime = static_cast<double>(parts) / static_cast<double>(extent_.end - extent_.start + 1);
  for (const Event& event : events_) {
    const double part = std::max(0.0, static_cast<double>(event.time - extent_.start) * partsPerTime);
    levels[std::min(static_cast<size_t>(part), parts - 1)] += static_cast<float>(event.weight);
  }
  // A scrolled page takes a thousand times the bytes of a typed word, and both must show, so the scale is logarithmic.
  const float busiest = std::log1p(std::ranges::max(levels));
  for (float& level : levels) level = std::pow(std::log1p(level) / busiest, 1.5F);
  return levels;
}

std::optional<IdleStretch> Activity::idleAfter(Nanoseconds time) const {
  const auto found = std::ranges::upper_bound(idle_, time, {}, &IdleStretch::end);
  return found == idle_.end() ? std::nullopt : std::optional(*found);
}

}  // namespace rdv
