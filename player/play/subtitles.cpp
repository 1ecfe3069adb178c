#include "player/play/subtitles.h"

#include <algorithm>

#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv::player {
namespace {

// Subtitles beyond these limits are not shown. An hour of speech takes about 0.2 MiB.
constexpr size_t kMaxBytes = size_t{64} << 20;
constexpr size_t kMaxCueBytes = 2000;
constexpr size_t kMaxCuesAtOnce = 16;
constexpr Nanoseconds kMaxCueLength = 24 * 3600 * kOneSecond;

}  // namespace

size_t Subtitles::Cue::bytes() const {
  constexpr size_t kNodeBytes = 96;
  return kNodeBytes + text.size();
}

Subtitles::Subtitles(const FrameTable& frameTable, const Metadata& metadata) : frameTable_(frameTable) {
  for (uint32_t index = 0; index < metadata.tracks.size(); ++index) {
    const Track& track = metadata.tracks[index];
    if (track.kind != TrackKind::kSubtitle) continue;
    try {
      tracks_.push_back({.index = index, .track = track, .decoder = std::make_unique<SubtitleDecoder>(track)});
    } catch (const Error&) {
      continue;  // The recording plays without this track.
    }
  }
  const auto preferred = std::ranges::find_if(tracks_, [](const TextTrack& entry) {
    return parameterOf(entry.track, parameter::kDisposition).find("default") != std::string::npos;
  });
  if (preferred != tracks_.end()) chosen_ = preferred - tracks_.begin();
}

void Subtitles::add(const TrackPacket& packet) {
  const auto entry = std::ranges::find(tracks_, packet.track, &TextTrack::index);
  if (entry == tracks_.end()) return;
  const std::optional<Nanoseconds> start = timeOf(packet, entry->track.timeBase);
  const Nanoseconds length = std::min(toNanoseconds(packet.duration, entry->track.timeBase), kMaxCueLength);
  if (!start || length <= 0) return;
  Cue cue{*start + length, entry->decoder->decode(packet).substr(0, kMaxCueBytes)};
  const std::lock_guard lock(mutex_);
  if (cue.text.empty() || bytes_ + cue.bytes() > kMaxBytes || entry->cues.count(*start) >= kMaxCuesAtOnce) return;
  // The indexer may pass a packet twice.
  const auto [first, end] = entry->cues.equal_range(*start);
  if (std::any_of(first, end, [&](const auto& known) { return known.second == cue; })) return;
  bytes_ += cue.bytes();
  entry->longest = std::max(entry->longest, length);
  entry->cues.emplace(*start, std::move(cue));
}

void Subtitles::forgetDiscarded() {
  const Nanoseconds start = frameTable_.extent().start;
  if (start == 0) return;
  const Nanoseconds pts = frameTable_.origin() + start;
  const std::lock_guard lock(mutex_);
  for (TextTrack& entry : tracks_) {
    for (auto& cues = entry.cues; !cues.empty() && cues.begin()->second.end <= pts; cues.erase(cues.begin()))
      bytes_ -= cues.begin()->second.bytes();
  }
}

Subtitles::Shown Subtitles::at(Nanoseconds time) const {
  Shown shown;
  if (track() == nullptr) return shown;
  const TextTrack& entry = tracks_[chosen_];
  const Nanoseconds origin = frameTable_.origin();
  const Nanoseconds pts = origin + time;
  const std::lock_guard lock(mutex_);
  const auto next = entry.cues.upper_bound(pts);
  if (next != entry.cues.end()) shown.until = next->first - origin;
  size_t count = 0;
  for (auto cue = entry.cues.upper_bound(pts - entry.longest); cue != next && count < kMaxCuesAtOnce; ++cue) {
    if (cue->second.end <= pts) continue;
    shown.text.append(count++ == 0 ? "" : "\n").append(cue->second.text);
    shown.until = std::min(shown.until.value_or(INT64_MAX), cue->second.end - origin);
  }
  return shown;
}

}  // namespace rdv::player
