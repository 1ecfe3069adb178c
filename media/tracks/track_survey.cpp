#include "media/tracks/track_survey.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/time_base.h"
#include "media/audio/sound_format.h"
#include "media/ffmpeg/side_data_names.h"
#include "media/tracks/track_info.h"

namespace rdv {
namespace {

// A transport stream announces a track without its format, and may change that at any packet.
void widen(Track& track, const AVFrame& frame) {
  const bool unknown = sampleRateOf(track) == 0;
  if (frame.sample_rate > sampleRateOf(track)) {
    setValue(track.parameters, parameter::kSampleRate, std::to_string(frame.sample_rate));
  }
  if (unknown || frame.ch_layout.nb_channels > SoundFormat::of(track).channels()) {
    setValue(track.parameters, parameter::kChannelLayout, av::layoutText(frame.ch_layout));
  }
  setValue(track.parameters, "sample_format", av_get_sample_fmt_name(static_cast<AVSampleFormat>(frame.format)));
}

}  // namespace

TrackSurvey::TrackSurvey(const std::vector<Track>& tracks) : entries_(tracks.size()) {
  for (size_t i = 0; i < tracks.size(); ++i) {
    entries_[i].facts.decoded = tracks[i].kind == TrackKind::kAttachment ? Track() : tracks[i];
    if (tracks[i].kind == TrackKind::kAudio) entries_[i].timeline = std::make_unique<SoundTimeline>(tracks[i], false);
  }
}

void TrackSurvey::add(const TrackPacket& packet) {
  Entry& entry = entries_.at(packet.track);
  TrackFacts& facts = entry.facts;
  ++facts.packets;
  if (entry.timeline) return entry.timeline->push(packet, std::bind_front(addSound, std::ref(entry)));
  facts.hiddenInside = facts.hiddenInside || packet.discard;
  const Rational timeBase = facts.decoded.timeBase;
  const std::optional<Nanoseconds> time = timeOf(packet, timeBase);
  if (!time || packet.discard) return;
  const Nanoseconds end = *time + std::max<Nanoseconds>(toNanoseconds(packet.duration, timeBase), 0);
  facts.end = facts.start ? std::max(facts.end, end) : end;
  facts.start = std::min(facts.start.value_or(*time), *time);
}

void TrackSurvey::addSound(Entry& entry, SoundPacket&& sound) {
  TrackFacts& facts = entry.facts;
  const std::optional<SoundPacket>& last = entry.last;
  const bool changes = last && (sound.rate != last->rate || sound.channels != last->channels);
  if (!sound.frames.empty() && (!facts.decodes || changes)) widen(facts.decoded, *sound.frames.front());
  facts.decodes = facts.decodes || (sound.samples > 0 && !sound.broken);
  facts.untimed = facts.untimed || !sound.packet.pts;
  if (!last) facts.hiddenAtStart += sound.hiddenFront;
  facts.hiddenInside =
      facts.hiddenInside || (last && (sound.hiddenFront > 0 || (last->hiddenBack > 0 && sound.samples > 0)));
  if (!sound.audible()) return;
  const Nanoseconds begin = sound.timeOf(sound.audibleBegin());
  const Nanoseconds end = sound.timeOf(sound.audibleEnd());
  if (last) {
    const Nanoseconds jump = std::abs(begin - last->timeOf(last->audibleEnd()));
    facts.gaps = facts.gaps || jump > 0;
    facts.tinyGaps = facts.tinyGaps || (jump > 0 && jump <= 2 * kOneMillisecond);
  } else {
    facts.hidesPartOfFirst = sound.hiddenFront > 0;
  }
  facts.formatChanges = facts.formatChanges || changes;
  facts.hiddenAtEnd = sound.hiddenBack > 0;
  facts.end = last ? std::max(facts.end, end) : end;
  facts.start = std::min(facts.start.value_or(begin), begin);
  sound.frames.clear();
  entry.last = std::move(sound);
}

std::vector<TrackFacts> TrackSurvey::finish() {
  std::vector<TrackFacts> facts;
  for (Entry& entry : entries_) {
    if (entry.timeline) entry.timeline->finish(std::bind_front(addSound, std::ref(entry)));
    facts.push_back(std::move(entry.facts));
  }
  return facts;
}

}  // namespace rdv
