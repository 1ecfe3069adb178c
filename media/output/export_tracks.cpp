#include "media/output/export_tracks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/time_base.h"
#include "media/audio/sound_converters.h"
#include "media/ffmpeg/side_data_names.h"
#include "media/output/sink_kinds.h"
#include "media/output/sink_streams.h"
#include "media/output/subtitle_converter.h"
#include "media/tracks/tracks.h"
#include "media/tracks/video_track.h"

namespace rdv {
namespace {

using enum SinkKind;

// More hidden sound than this is not needed by any decoder, and is left out of an export.
constexpr Nanoseconds kLongestPreRoll = 130 * kOneMillisecond;

// Whether that many hidden samples are what a usual encoder puts before its sound. Any others were cut away.
bool isPriming(const std::string& codec, int64_t samples) {
  constexpr int64_t kLongest = 2112;
  if (codec == "aac") return samples == 0 || samples == 1024 || samples == 2048 || samples == kLongest;
  if (codec == "mp3") return samples == 0 || samples == 576 || samples == 1105;
  return samples <= (codec.ends_with("ac3") ? 256 : kLongest);
}

bool isMatroska(SinkKind kind) { return kind == kMkv || kind == kWebm; }
// These give a packet no time of its own: each follows the one before.
bool countsSamples(SinkKind kind) { return kind == kMov || kind == kMp4 || kind == kAvi; }

// Whether the container hides the samples before the sound, so that they take no room before time 0.
bool hidesPriming(SinkKind kind, const Track& track) {
  return countsSamples(kind) || (isMatroska(kind) && storesCodecDelay(track.codec));
}

// A muxer also takes rare codecs that it then stores wrongly, such as with another block size.
bool isUsualIn(SinkKind kind, std::string_view codec) {
  using Names = std::initializer_list<std::string_view>;
  const auto among = [&](Names names) { return std::ranges::count(names, codec) > 0; };
  // NUT leaves the headers of MPEG audio out, and FFmpeg then cannot read some of its own files.
  if (among({"mp2", "mp3"})) return kind != kNut;
  if (among({"aac", "ac3", "eac3"})) return true;
  return !countsSamples(kind) &&
         (codec.starts_with("pcm_") || among({"adpcm_ima_wav", "adpcm_ms", "alac", "dts", "flac", "opus", "truehd",
                                              "tta", "vorbis", "wavpack", "wmav1", "wmav2"}));
}

bool browsersPlay(SinkKind kind, const std::string& codec) {
  return kind == kMp4 ? codec == "aac" || codec == "mp3" : codec == "opus" || codec == "vorbis";
}

// Matroska and NUT state only how many channels PCM has, and readers then assume the usual layout.
bool losesLayout(const Track& track) {
  const av::Owned<AVCodecParameters> audio = parametersOf(track);
  AVChannelLayout usual{};
  av_channel_layout_default(&usual, audio->ch_layout.nb_channels);
  return isPlainPcm(*audio) && audio->ch_layout.order != AV_CHANNEL_ORDER_UNSPEC &&
         av_channel_layout_compare(&usual, &audio->ch_layout) != 0;
}

SoundCoding sharedCoding(SinkKind kind, const std::map<uint32_t, Track>& tracks) {
  const bool mono =
      std::ranges::all_of(tracks, [](const auto& entry) { return SoundFormat::of(entry.second).channels() == 1; });
  const SoundFormat format{48'000, mono ? "mono" : "stereo", AV_SAMPLE_FMT_FLT};
  if (kind == kMp4) return {"aac", format, {{"b", mono ? "96k" : "160k"}}};
  return {"libopus", format, {{"b", mono ? "64k" : "128k"}}};
}

SoundCoding exactCoding(SinkKind kind, const Track& track) {
  const std::optional<SoundCoding> flac =
      kind == kMkv && (track.codec == "flac" || losesLayout(track)) ? asFlac(track) : std::nullopt;
  return flac.value_or(asPcm(track));
}

const char* subtitleCodecOf(SinkKind kind) {
  if (kind == kMov || kind == kMp4) return "mov_text";
  return kind == kWebm ? "webvtt" : "ass";
}

}  // namespace

ExportTracks::ExportTracks(SinkKind kind, const Metadata& metadata, std::vector<TrackFacts> facts,
                           Nanoseconds firstPicture, Rational step)
    : kind_(kind),
      tracks_(metadata.tracks),
      facts_(std::move(facts)),
      soundTracks_(std::ranges::count(tracks_, TrackKind::kAudio, &Track::kind)),
      metadata_(metadata),
      routes_(tracks_.size()) {
  metadata_.tracks.clear();
  findStart(firstPicture, step);
  for (size_t index = 0; index < tracks_.size(); ++index) {
    if (!traitsOf(kind).tracks) {
      leaveOut(index);
    } else if ((kind == kMov || kind == kMp4) && isEmpty(index)) {
      routes_[index].leftOut = true;
      notes.push_back(trackName(tracks_[index], index) + " is empty, and is left out");
    } else {
      tracks_[index].kind == TrackKind::kAudio ? routeSound(index) : routeOther(index);
    }
  }
}

bool ExportTracks::isEmpty(size_t index) const {
  return !facts_.empty() && facts_[index].packets == 0 && tracks_[index].kind != TrackKind::kAttachment;
}

void ExportTracks::findStart(Nanoseconds firstPicture, Rational step) {
  Nanoseconds lead = 0;
  for (size_t index = 0; index < facts_.size() && traitsOf(kind_).tracks; ++index) {
    const Track& track = facts_[index].decoded;
    if (!facts_[index].start) continue;
    Nanoseconds own = firstPicture - *facts_[index].start;
    if (track.kind == TrackKind::kAudio && !hidesPriming(kind_, track) && canCopySound(index)) {
      own += toNanoseconds(facts_[index].hiddenAtStart, {1, SoundFormat::of(track).rate});
    }
    // A cut falls on the nearest sample, which may lie just before the picture.
    if (track.kind == TrackKind::kAudio) own -= toNanoseconds(1, {1, SoundFormat::of(track).rate}) / 2 + 1;
    const bool kept =
        track.kind == TrackKind::kAudio || (track.kind == TrackKind::kVideo && traitsOf(kind_).furtherVideo);
    if (kept) lead = std::max(lead, own);
  }
  start_ = firstPicture - toNanoseconds(rescaleUp(lead, kNanosecond, step), step);
}

bool ExportTracks::canCopySound(size_t index) const {
  const Track& track = facts_.empty() ? tracks_[index] : facts_[index].decoded;
  if (kind_ == kAvi || !muxerAccepts(kind_, track)) return false;
  if (isForSharing(kind_) && (soundTracks_ > 1 || !browsersPlay(kind_, track.codec))) return false;
  if (!av::canDecode(track.codec)) return true;
  if (!isUsualIn(kind_, track.codec)) return false;
  if (facts_.empty()) return isLossless(track);
  const TrackFacts& facts = facts_[index];
  if (!facts.decodes) return true;
  if (facts.formatChanges || facts.hiddenInside || (facts.gaps && countsSamples(kind_))) return false;
  if (isLossless(track)) {
    const bool blurred = kind_ == kMkv && (facts.tinyGaps || (losesLayout(track) && asFlac(track)));
    return !blurred && facts.hiddenAtStart == 0 && !facts.hiddenAtEnd;
  }
  const int64_t delay = numberParameterOf(track, "initial_padding");
  const Nanoseconds hidden = toNanoseconds(facts.hiddenAtStart, {1, SoundFormat::of(track).rate});
  const bool neverPlays = hidesPriming(kind_, track) && (track.codec != "opus" || facts.hiddenAtStart == delay);
  if (!isPriming(track.codec, facts.hiddenAtStart) && (!neverPlays || hidden > kLongestPreRoll)) return false;
  // An encoder's priming and padding are silence. At a cut they are sound, which must never play.
  if (!isEdited(track) || (facts.hiddenAtStart == 0 && !facts.hiddenAtEnd)) return true;
  return isMatroska(kind_) && (track.codec == "opus" ? facts.hiddenAtStart == delay : !facts.hidesPartOfFirst);
}

void ExportTracks::routeSound(size_t index) {
  Track track = facts_.empty() ? tracks_[index] : facts_[index].decoded;
  if (canCopySound(index)) {
    if (facts_.empty() || ((kind_ == kNut || isLossless(track)) && !facts_[index].untimed))
      return add(index, track, nullptr);
    const SoundMarks marks = countsSamples(kind_) || kind_ == kNut ? SoundMarks::kExactTimes
                             : hidesPriming(kind_, track)          ? SoundMarks::kCodecDelay
                                                                   : SoundMarks::kDiscardPadding;
    std::shared_ptr<TrackConverter> copier = makeSoundCopier(track, marks);
    track = copier->track();
    if (marks == SoundMarks::kCodecDelay)
      setValue(track.parameters, "initial_padding", std::to_string(facts_[index].hiddenAtStart));
    return add(index, track, copier);
  }
  if (!av::canDecode(track.codec)) return routeOther(index);
  if (routes_[index].output) return;  // it has been mixed into an earlier track
  std::map<uint32_t, Track> inputs{{index, tracks_[index]}};
  std::map<uint32_t, Track> decoded{{index, track}};
  for (uint32_t other = 0; other < tracks_.size() && isForSharing(kind_); ++other) {
    if (tracks_[other].kind != TrackKind::kAudio || (other != index && isEmpty(other)) ||
        !av::canDecode(tracks_[other].codec))
      continue;
    inputs.emplace(other, tracks_[other]);
    decoded.emplace(other, facts_.empty() ? tracks_[other] : facts_[other].decoded);
  }
  const SoundCoding coding = isForSharing(kind_) ? sharedCoding(kind_, decoded) : exactCoding(kind_, track);
  const bool fillsStart = countsSamples(kind_) || isForSharing(kind_);
  const std::shared_ptr<TrackConverter> recoder =
      makeSoundRecoder(inputs, coding, fillsStart ? std::optional(start_) : std::nullopt);
  if (!muxerAccepts(kind_, recoder->track())) return leaveOut(index);
  add(index, recoder->track(), recoder);
  for (const auto& [other, input] : inputs) routes_[other] = routes_[index];
  if (inputs.size() > 1) notes.push_back(fmt::format("the {} audio tracks are mixed into one", inputs.size()));
}

void ExportTracks::routeOther(size_t index) {
  const Track& track = tracks_[index];
  const bool hasHidden = facts_.empty() || facts_[index].hiddenInside;
  if (isTimecode(track) && !isForSharing(kind_) && (facts_.empty() || facts_[index].packets <= 1)) {
    // A tag says all that such a track does, and the MOV muxer makes the track again from it.
    if (const std::string* start = findValue(track.tags, "timecode")) {
      if (findValue(metadata_.videoTags, "timecode") == nullptr) metadata_.videoTags.emplace_back("timecode", *start);
      if (*findValue(metadata_.videoTags, "timecode") == *start) return;
    }
  }
  std::shared_ptr<TrackConverter> converter;
  if (track.kind == TrackKind::kVideo && traitsOf(kind_).furtherVideo) {
    if (!hasHidden && muxerAccepts(kind_, track)) return add(index, track, nullptr);
    converter = makeVideoTrackRecoder(track);
  } else if (track.kind == TrackKind::kSubtitle && kind_ != kAvi) {
    if (muxerAccepts(kind_, track)) return add(index, track, nullptr);
    converter = makeSubtitleConverter(track, subtitleCodecOf(kind_));
  }
  if (converter && muxerAccepts(kind_, converter->track())) return add(index, converter->track(), converter);
  if (kind_ != kMkv) return leaveOut(index);
  Track carried = track;
  if (track.kind != TrackKind::kAttachment) carried.kind = TrackKind::kData;
  add(index, carried, nullptr);
  if (carried.kind == TrackKind::kData) {
    notes.push_back(trackName(track, index) + " is kept as Base64 in a text track, from which rdvenc restores it");
  }
}

void ExportTracks::add(size_t index, const Track& track, std::shared_ptr<TrackConverter> converter) {
  routes_[index] = {static_cast<uint32_t>(metadata_.tracks.size()), std::move(converter)};
  metadata_.tracks.push_back(track);
  if (track.codec != tracks_[index].codec && !isForSharing(kind_)) {
    notes.push_back(fmt::format("{} is converted to {}", trackName(tracks_[index], index), track.codec));
  }
  if (track.kind == TrackKind::kAudio && (kind_ == kMkv || kind_ == kNut) && losesLayout(track)) {
    losses.push_back(fmt::format(".{} does not keep the channel layout of {}; .mov does", extensionOf(kind_),
                                 trackName(tracks_[index], index)));
  }
}

void ExportTracks::leaveOut(size_t index) {
  routes_[index].leftOut = true;
  losses.push_back(
      fmt::format(".{} does not keep {}; .mkv does", extensionOf(kind_), trackName(tracks_[index], index)));
}

void ExportTracks::convert(const TrackPacket& packet, const PacketCallback& callback) {
  const Route& route = routes_.at(packet.track);
  if (!route.output) return;
  const PacketCallback pass = [&](TrackPacket&& made) {
    made.track = *route.output;
    callback(std::move(made));
  };
  route.converter ? route.converter->convert(packet, pass) : pass(TrackPacket(packet));
}

void ExportTracks::finish(const PacketCallback& callback) {
  std::optional<uint32_t> done;
  for (size_t index = 0; index < routes_.size(); ++index) {
    const Route& route = routes_[index];
    if (!route.converter || route.output <= done) continue;
    done = route.output;
    route.converter->finish([&](TrackPacket&& made) {
      made.track = *route.output;
      callback(std::move(made));
    });
    if (const std::string loss = route.converter->loss(); !loss.empty()) {
      losses.push_back(trackName(tracks_[index], index) + " is incomplete: " + loss);
    }
  }
}

}  // namespace rdv
