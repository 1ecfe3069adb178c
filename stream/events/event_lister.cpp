#include "stream/events/event_lister.h"

#include <algorithm>

#include "core/marks.h"
#include "core/track/track_info.h"

namespace rdv {
namespace {

// A packet is stored up to this long after the pictures of its start.
constexpr Nanoseconds kMaxLag = 3 * kOneSecond;

}  // namespace

EventLister::EventLister(const std::vector<Track>& tracks, Callback callback) : callback_(std::move(callback)) {
  for (uint32_t number = 0; number < tracks.size(); ++number) {
    if (isInputTrack(tracks[number])) tracks_[number].timeBase = tracks[number].timeBase;
  }
}

void EventLister::take(const Frame& frame) {
  const Nanoseconds pts = toNanoseconds(frame.time.pts, frame.video->timeBase);
  origin_ = pts - frame.start;
  for (std::string& text : marksOf(frame.extras)) {
    waiting_.emplace(pts, Waiting{{.type = EventType::kMark, .time = pts, .text = std::move(text)}, frame.number});
  }
  if (frames_.empty()) frames_.emplace_back(pts, frame.number);
  // The packets of the time before a frame may be stored just after it, however long the frame before it showed.
  const Nanoseconds settled = frames_.back().first - kMaxLag;
  if (tracks_.empty()) frames_.clear();
  frames_.emplace_back(frames_.empty() ? pts : std::max(pts, frames_.back().first), frame.number);
  release(settled);
}

void EventLister::take(const TrackPacket& packet) {
  const auto track = tracks_.find(packet.track);
  if (track == tracks_.end()) return;
  track->second.reader.read(parseEventPacket(packet, track->second.timeBase),
                            std::bind_front(&EventLister::enqueue, this));
}

void EventLister::release(Nanoseconds before) {
  for (auto& [number, track] : tracks_) track.reader.advance(before, std::bind_front(&EventLister::enqueue, this));
  while (!frames_.empty() && !waiting_.empty() && waiting_.begin()->first < before) {
    auto [event, frame] = std::move(waiting_.extract(waiting_.begin()).mapped());
    const auto next = std::upper_bound(frames_.begin() + 1, frames_.end(), std::pair(event.time, INT64_MAX));
    event.time -= origin_;
    callback_(event, frame.value_or((next - 1)->second));
  }
}

}  // namespace rdv
