#include "media/tracks/track_analyser.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/time_base.h"
#include "core/track/track_info.h"
#include "media/audio/sound_format.h"

namespace rdv {

TrackAnalyser::TrackAnalyser(const std::vector<Track>& tracks) : entries_(tracks.size()) {
  for (size_t i = 0; i < tracks.size(); ++i) {
    entries_[i].stats.decoded = tracks[i].kind == TrackKind::kAttachment ? Track() : tracks[i];
    if (tracks[i].kind == TrackKind::kAudio) entries_[i].timeline = std::make_unique<SoundTimeline>(tracks[i], false);
  }
}

void TrackAnalyser::add(const TrackPacket& packet) {
  Entry& entry = entries_.at(packet.track);
  TrackStats& stats = entry.stats;
  ++stats.packets;
  if (entry.timeline) return entry.timeline->push(packet, std::bind_front(addSound, std::ref(entry)));
  stats.hiddenInside = stats.hiddenInside || packet.discard;
  const Rational timeBase = stats.decoded.timeBase;
  const std::optional<Nanoseconds> time = timeOf(packet, timeBase);
  if (!time || packet.discard) return;
  const Nanoseconds end = *time + std::max<Nanoseconds>(toNanoseconds(packet.duration, timeBase), 0);
  stats.end = stats.start ? std::max(stats.end, end) : end;
  stats.start = std::min(stats.start.value_or(*time), *time);
}

void TrackAnalyser::addSound(Entry& entry, SoundPacket&& sound) {
  TrackStats& stats = entry.stats;
  const std::optional<SoundPacket>& last = entry.last;
  const bool changes = last && (sound.rate != last->rate || sound.channels != last->channels);
  if (!sound.frames.empty() && (!stats.decodable || changes)) widenFormat(stats.decoded, *sound.frames.front());
  stats.decodable = stats.decodable || (sound.samples > 0 && !sound.undecodable);
  stats.hasUntimedPackets = stats.hasUntimedPackets || !sound.packet.pts;
  if (!last) stats.hiddenAtStart += sound.hiddenFront;
  stats.hiddenInside =
      stats.hiddenInside || (last && (sound.hiddenFront > 0 || (last->hiddenBack > 0 && sound.samples > 0)));
  if (!sound.audible()) return;
  const Nanoseconds begin = sound.timeOf(sound.audibleBegin());
  const Nanoseconds end = sound.timeOf(sound.audibleEnd());
  if (last) {
    const Nanoseconds jump = std::abs(begin - last->timeOf(last->audibleEnd()));
    stats.hasGaps = stats.hasGaps || jump > 0;
    stats.hasTinyGaps = stats.hasTinyGaps || (jump > 0 && jump <= 2 * kOneMillisecond);
  } else {
    stats.hidesPartOfFirst = sound.hiddenFront > 0;
  }
  stats.formatChanges = stats.formatChanges || changes;
  stats.hiddenAtEnd = sound.hiddenBack > 0;
  stats.end = last ? std::max(stats.end, end) : end;
  stats.start = std::min(stats.start.value_or(begin), begin);
  sound.frames.clear();
  entry.last = std::move(sound);
}

std::vector<TrackStats> TrackAnalyser::finish() {
  std::vector<TrackStats> stats;
  for (Entry& entry : entries_) {
    if (entry.timeline) entry.timeline->finish(std::bind_front(addSound, std::ref(entry)));
    stats.push_back(std::move(entry.stats));
  }
  return stats;
}

}  // namespace rdv
