#include "media/output/export_tracks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/time_base.h"
#include "core/track/side_data_names.h"
#include "media/audio/sound_converters.h"
#include "media/output/sink_kinds.h"
#include "media/output/sink_streams.h"
#include "media/output/subtitle_converter.h"
#include "media/tracks/av_tracks.h"
#include "media/tracks/video_track.h"

namespace rdv {
namespace {

using enum SinkKind;

// No decoder needs more pre-roll than this. A track that hides more is decoded, which leaves the hidden sound out.
constexpr Nanoseconds kMaxPreRoll = 130 * kOneMillisecond;

// Returns whether this many hidden samples are the priming that the usual encoders of the codec put before the sound.
// Any other count means that real sound was cut away.
bool isPriming(const std::string& codec, int64_t samples) {
  constexpr int64_t kMaxPriming = 2112;
  if (codec == "aac") return samples == 0 || samples == 1024 || samples == 2048 || samples == kMaxPriming;
  if (codec == "mp3") return samples == 0 || samples == 576 || samples == 1105;
  return samples <= (codec.ends_with("ac3") ? 256 : kMaxPriming);
}

// These containers give an audio packet no timestamp of its own: each starts where the previous one ended.
bool countsSamples(SinkKind kind) { return isQuickTime(kind) || kind == kAvi; }

// Returns whether the container can hide the samples before the sound, so that they need no time of their own.
bool hidesPriming(SinkKind kind, const Track& track) {
  return countsSamples(kind) || (isMatroska(kind) && storesCodecDelay(track.codec));
}

// Returns whether the container is known to store the codec faithfully. Muxers also accept rare codecs that they then
// store wrongly, such as with another block size.
bool storesFaithfully(SinkKind kind, std::string_view codec) {
  using Names = std::initializer_list<std::string_view>;
  const auto among = [&](Names names) { return std::ranges::count(names, codec) > 0; };
  // NUT elides the frame headers of MPEG audio, and FFmpeg then cannot read some of its own files.
  if (among({"mp2", "mp3"})) return kind != kNut;
  if (among({"aac", "ac3", "eac3"})) return true;
  return !countsSamples(kind) &&
         (codec.starts_with("pcm_") || among({"adpcm_ima_wav", "adpcm_ms", "alac", "dts", "flac", "opus", "truehd",
                                              "tta", "vorbis", "wavpack", "wmav1", "wmav2"}));
}

bool browsersPlay(SinkKind kind, const std::string& codec) {
  return kind == kMp4 ? codec == "aac" || codec == "mp3" : codec == "opus" || codec == "vorbis";
}

// Returns whether the track is PCM with an unusual channel layout. Matroska and NUT state only the number of channels
// of PCM, and readers then assume the usual layout.
bool losesLayout(const Track& track) {
  const av::Owned<AVCodecParameters> audio = toCodecParameters(track);
  AVChannelLayout usual{};
  av_channel_layout_default(&usual, audio->ch_layout.nb_channels);
  return isRawPcm(*audio) && audio->ch_layout.order != AV_CHANNEL_ORDER_UNSPEC &&
         av_channel_layout_compare(&usual, &audio->ch_layout) != 0;
}

SoundCoding sharingCoding(SinkKind kind, const std::map<uint32_t, Track>& tracks) {
  const bool mono =
      std::ranges::all_of(tracks, [](const auto& entry) { return SoundFormat::of(entry.second).channels() == 1; });
  const SoundFormat format{48'000, mono ? "mono" : "stereo", AV_SAMPLE_FMT_FLT};
  if (kind == kMp4) return {"aac", format, {{"b", mono ? "96k" : "160k"}}};
  return {"libopus", format, {{"b", mono ? "64k" : "128k"}}};
}

// Returns PCM, or FLAC if the export is Matroska and the track was FLAC or needs it to keep its channel layout.
SoundCoding exactCoding(SinkKind kind, const Track& track) {
  const std::optional<SoundCoding> flac =
      kind == kMkv && (track.codec == "flac" || losesLayout(track)) ? flacCodingFor(track) : std::nullopt;
  return flac.value_or(pcmCodingFor(track));
}

const char* subtitleCodecFor(SinkKind kind) {
  if (isQuickTime(kind)) return "mov_text";
  return kind == kWebm ? "webvtt" : "ass";
}

}  // namespace

ExportTracks::ExportTracks(SinkKind kind, const Metadata& metadata, std::vector<TrackStats> stats,
                           Nanoseconds firstPicture, Rational step)
    : kind_(kind),
      tracks_(metadata.tracks),
      stats_(std::move(stats)),
      soundTracks_(std::ranges::count(tracks_, TrackKind::kAudio, &Track::kind)),
      metadata_(metadata),
      routes_(tracks_.size()) {
  metadata_.tracks.clear();
  findStart(firstPicture, step);
  for (size_t index = 0; index < tracks_.size(); ++index) {
    if (!traitsOf(kind).tracks) {
      leaveOut(index);
    } else if (isQuickTime(kind) && isEmpty(index)) {
      routes_[index].leftOut = true;
      notes.push_back(trackName(tracks_[index], index) + " is empty, and is left out");
    } else {
      tracks_[index].kind == TrackKind::kAudio ? routeSound(index) : routeOther(index);
    }
  }
}

bool ExportTracks::isEmpty(size_t index) const {
  return !stats_.empty() && stats_[index].packets == 0 && tracks_[index].kind != TrackKind::kAttachment;
}

// Moves the start back from the first picture by the longest lead that any exported audio or video track has.
void ExportTracks::findStart(Nanoseconds firstPicture, Rational step) {
  Nanoseconds lead = 0;
  for (size_t index = 0; index < stats_.size() && traitsOf(kind_).tracks; ++index) {
    const Track& track = stats_[index].decoded;
    if (!stats_[index].start) continue;
    Nanoseconds trackLead = firstPicture - *stats_[index].start;
    if (track.kind == TrackKind::kAudio && !hidesPriming(kind_, track) && canCopySound(index)) {
      trackLead += toNanoseconds(stats_[index].hiddenAtStart, {1, SoundFormat::of(track).rate});
    }
    // A cut falls on the nearest sample, which may lie half a sample before the picture. That is not a lead.
    if (track.kind == TrackKind::kAudio) trackLead -= toNanoseconds(1, {1, SoundFormat::of(track).rate}) / 2 + 1;
    const bool kept =
        track.kind == TrackKind::kAudio || (track.kind == TrackKind::kVideo && traitsOf(kind_).furtherVideo);
    if (kept) lead = std::max(lead, trackLead);
  }
  start_ = firstPicture - toNanoseconds(rescaleUp(lead, kNanosecondTimeBase, step), step);
}

bool ExportTracks::canCopySound(size_t index) const {
  const Track& track = stats_.empty() ? tracks_[index] : stats_[index].decoded;
  if (kind_ == kAvi || !muxerAccepts(kind_, track)) return false;
  if (isForSharing(kind_) && (soundTracks_ > 1 || !browsersPlay(kind_, track.codec))) return false;
  // Sound that cannot be decoded can only be copied.
  if (!av::canDecode(track.codec)) return true;
  if (!storesFaithfully(kind_, track.codec)) return false;
  // Without a first pass, lossy sound may turn out to hide samples that the container would play.
  if (stats_.empty()) return isLossless(track);
  const TrackStats& stats = stats_[index];
  if (!stats.decodable) return true;
  if (stats.formatChanges || stats.hiddenInside || (stats.hasGaps && countsSamples(kind_))) return false;
  if (isLossless(track)) {
    // Matroska would round tiny gaps away, and would lose a channel layout that FLAC can keep.
    const bool losesDetail = kind_ == kMkv && (stats.hasTinyGaps || (losesLayout(track) && flacCodingFor(track)));
    return !losesDetail && stats.hiddenAtStart == 0 && !stats.hiddenAtEnd;
  }
  // The rest concerns lossy sound. What it hides at its start must be mere priming, or a short pre-roll that the
  // container hides too. For Opus, that must be the delay that its header states.
  const int64_t delay = numberParameterOf(track, "initial_padding");
  const Nanoseconds hidden = toNanoseconds(stats.hiddenAtStart, {1, SoundFormat::of(track).rate});
  const bool staysHidden = hidesPriming(kind_, track) && (track.codec != "opus" || stats.hiddenAtStart == delay);
  if (!isPriming(track.codec, stats.hiddenAtStart) && (!staysHidden || hidden > kMaxPreRoll)) return false;
  // An encoder's priming and padding are silent, but what a cut has hidden is real sound, which must never play. Only
  // Matroska is trusted with that.
  if (!isEdited(track) || (stats.hiddenAtStart == 0 && !stats.hiddenAtEnd)) return true;
  return isMatroska(kind_) && (track.codec == "opus" ? stats.hiddenAtStart == delay : !stats.hidesPartOfFirst);
}

// Copies an audio track if it can, and otherwise encodes it again. An export for sharing mixes all audio tracks into
// the first one that it encodes.
void ExportTracks::routeSound(size_t index) {
  Track track = stats_.empty() ? tracks_[index] : stats_[index].decoded;
  if (canCopySound(index)) {
    if (stats_.empty() || ((kind_ == kNut || isLossless(track)) && !stats_[index].hasUntimedPackets))
      return add(index, track, nullptr);
    const HiddenSampleMarks marks = countsSamples(kind_) || kind_ == kNut ? HiddenSampleMarks::kExactTimes
                                    : hidesPriming(kind_, track)          ? HiddenSampleMarks::kCodecDelay
                                                                          : HiddenSampleMarks::kDiscardPadding;
    std::shared_ptr<TrackConverter> copier = makeSoundCopier(track, marks);
    track = copier->track();
    if (marks == HiddenSampleMarks::kCodecDelay)
      setValue(track.parameters, "initial_padding", std::to_string(stats_[index].hiddenAtStart));
    return add(index, track, copier);
  }
  if (!av::canDecode(track.codec)) return routeOther(index);
  if (routes_[index].output) return;  // It has already been mixed into an earlier track.
  std::map<uint32_t, Track> inputs{{index, tracks_[index]}};
  std::map<uint32_t, Track> decoded{{index, track}};
  for (uint32_t other = 0; other < tracks_.size() && isForSharing(kind_); ++other) {
    if (tracks_[other].kind != TrackKind::kAudio || (other != index && isEmpty(other)) ||
        !av::canDecode(tracks_[other].codec))
      continue;
    inputs.emplace(other, tracks_[other]);
    decoded.emplace(other, stats_.empty() ? tracks_[other] : stats_[other].decoded);
  }
  const SoundCoding coding = isForSharing(kind_) ? sharingCoding(kind_, decoded) : exactCoding(kind_, track);
  const bool fillsStart = countsSamples(kind_) || isForSharing(kind_);
  const std::shared_ptr<TrackConverter> recoder =
      makeSoundRecoder(inputs, coding, fillsStart ? std::optional(start_) : std::nullopt);
  if (!muxerAccepts(kind_, recoder->track())) return leaveOut(index);
  add(index, recoder->track(), recoder);
  for (const auto& [other, input] : inputs) routes_[other] = routes_[index];
  if (inputs.size() > 1) notes.push_back(fmt::format("the {} audio tracks are mixed into one", inputs.size()));
}

// Routes subtitles, further video, data, attachments and undecodable audio. The choices are a copy, a conversion, and
// in Matroska a wrapped data track (see media/output/matroska_extras.h), in that order.
void ExportTracks::routeOther(size_t index) {
  const Track& track = tracks_[index];
  const bool hasHidden = stats_.empty() || stats_[index].hiddenInside;
  if (isTimecode(track) && !isForSharing(kind_) && (stats_.empty() || stats_[index].packets <= 1)) {
    // A tag says as much as a timecode track of one packet, and the MOV muxer rebuilds the track from the tag.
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
    converter = makeSubtitleConverter(track, subtitleCodecFor(kind_));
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
  const PacketCallback emit = [&](TrackPacket&& converted) {
    converted.track = *route.output;
    callback(std::move(converted));
  };
  route.converter ? route.converter->convert(packet, emit) : emit(TrackPacket(packet));
}

void ExportTracks::finish(const PacketCallback& callback) {
  std::optional<uint32_t> lastFinished;
  for (size_t index = 0; index < routes_.size(); ++index) {
    const Route& route = routes_[index];
    // Mixed tracks share a converter and an output, which must be finished only once.
    if (!route.converter || route.output <= lastFinished) continue;
    lastFinished = route.output;
    route.converter->finish([&](TrackPacket&& converted) {
      converted.track = *route.output;
      callback(std::move(converted));
    });
    if (const std::string loss = route.converter->loss(); !loss.empty()) {
      losses.push_back(trackName(tracks_[index], index) + " is incomplete: " + loss);
    }
  }
}

}  // namespace rdv
