#include "pipeline/edit/idle_finder.h"

#include <algorithm>
#include <utility>

#include "container/event_packet.h"
#include "core/marks.h"
#include "core/track/track_info.h"
#include "pipeline/edit/gaps.h"

namespace rdv {
namespace {

// A new picture counts as busy for its duration, but for no longer than this.
constexpr Nanoseconds kMaxFrameLength = 100 * kOneMillisecond;

}  // namespace

IdleFinder::IdleFinder(std::vector<Track> tracks) : tracks_(std::move(tracks)) {
  for (uint32_t number = 0; number < tracks_.size(); ++number) {
    if (tracks_[number].kind == TrackKind::kAudio) sounds_.try_emplace(number, tracks_[number]);
  }
}

void IdleFinder::take(const Frame& frame) {
  const Nanoseconds pts = toNanoseconds(frame.time.pts, frame.video->timeBase);
  origin_ = pts - frame.start;
  end_ = std::max(end_, frame.end());
  if (starts_.empty() || frame.start > starts_.back()) starts_.push_back(frame.start);
  if (!motion_.isActive(frame) && marksOf(frame.extras).empty()) return;
  const Nanoseconds end = toNanoseconds(frame.time.pts + frame.time.duration, frame.video->timeBase);
  busy_.push_back({pts, std::clamp(end, pts + kOneMillisecond, pts + kMaxFrameLength)});
}

void IdleFinder::take(const TrackPacket& packet) {
  const Track& track = tracks_.at(packet.track);
  if (track.kind == TrackKind::kAudio) return sounds_.at(packet.track).add(packet);
  if (isInputTrack(track)) {
    for (const Event& event : parseEventPacket(packet, track.timeBase).events) {
      if (event.type != EventType::kMove) busy_.push_back({event.time, event.time + kOneMillisecond});
    }
  }
  // QuickTime fills the time between two subtitles with packets that hold only a length of 0.
  const bool isSubtitle = track.kind == TrackKind::kSubtitle && (track.codec != "mov_text" || packet.data.size() > 2);
  if (const std::optional<Nanoseconds> time = timeOf(packet, track.timeBase); time && isSubtitle)
    busy_.push_back({*time, *time + toNanoseconds(packet.duration, track.timeBase)});
}

std::vector<TimeSpan> IdleFinder::excess(Nanoseconds length, const std::vector<TimeSpan>& kept) {
  for (auto& [number, sound] : sounds_) {
    for (const TimeSpan& span : sound.finish()) busy_.push_back(span);
  }
  for (TimeSpan& span : busy_) span = {span.begin - origin_, span.end - origin_};
  const Gaps busy(std::move(busy_));
  // A cut moves inwards to the start of a frame if one is near, so that a constant rate stays constant.
  starts_.push_back(end_);
  const auto snapLater = [&](Nanoseconds time) {
    const auto start = std::ranges::lower_bound(starts_, time - kTypedTimeSlack);
    return start != starts_.end() && *start - time <= kMaxFrameLength ? *start : time;
  };
  const auto snapEarlier = [&](Nanoseconds time) {
    const auto later = std::ranges::upper_bound(starts_, time + kTypedTimeSlack);
    return later != starts_.begin() && time - later[-1] <= kMaxFrameLength ? later[-1] : time;
  };
  std::vector<TimeSpan> spans;
  for (const TimeSpan& part : kept) {
    for (const TimeSpan& idle : busy.keptParts({part.begin, std::min(part.end, end_)})) {
      const Nanoseconds begin = std::max(snapEarlier(idle.begin + length / 2), snapLater(idle.begin));
      const Nanoseconds end = std::min(snapLater(idle.end - (length - (begin - idle.begin))), snapEarlier(idle.end));
      if (idle.end - idle.begin > length + kOneMillisecond && end > begin) spans.push_back({begin, end});
    }
  }
  return spans;
}

}  // namespace rdv
