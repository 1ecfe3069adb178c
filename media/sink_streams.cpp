#include "media/sink_streams.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/core.h>

#include <algorithm>

#include "media/frame_clock.h"
#include "media/sink_kinds.h"
#include "media/tracks.h"

namespace rdv {
namespace {

// Leaves out the tags that describe how the source was coded, which would be false here.
void addLastingTags(AVDictionary** dictionary, Tags tags) {
  std::erase_if(tags, [](const auto& tag) {
    constexpr std::array kStale{"alpha_mode",  "bps",           "duration",          "encoder",     "number_of_",
                                "_statistics", "minor_version", "compatible_brands", "major_brand", "vendor_id"};
    return std::ranges::any_of(kStale,
                               [&](const char* start) { return av_stristart(tag.first.c_str(), start, nullptr) != 0; });
  });
  av::addTags(dictionary, tags);
}

// Muxers answer avformat_query_codec too hopefully, so this writes a header to nowhere.
bool accepts(SinkKind kind, const AVCodecParameters& codec, Rational timeBase) {
  if (codec.codec_id == AV_CODEC_ID_NONE) return false;
  // AVI has tags for many codecs, but no times for their packets.
  if (kind == SinkKind::kAvi && !Gapless::suits(codec)) return false;
  Muxer trial(traitsOf(kind).muxer, std::nullopt);
  trial.addStream(codec, timeBase);
  return avformat_write_header(&trial.container(), nullptr) >= 0;
}

// MOV and MP4 count a frame's duration in 31 bits, which at a tick of 1 ns would be two seconds.
Rational tickOf(const SinkSettings& settings) {
  constexpr Rational kFinest{1, 90'000};
  const Rational own = settings.video.timeBase;
  const bool narrow = settings.kind == SinkKind::kMov || settings.kind == SinkKind::kMp4;
  return narrow && own.den > kFinest.den && toSeconds(1, own) < toSeconds(1, kFinest) ? kFinest : own;
}

TrackRoute addTrack(Muxer& muxer, SinkKind kind, const Track& track) {
  TrackRoute route{.timeBase = track.timeBase};
  const av::Owned<AVCodecParameters> own = parametersOf(track);
  const bool audio = track.kind == TrackKind::kAudio;
  const std::optional<AudioCoding> shared = audio ? sharedAudioCoding(kind, *own) : std::nullopt;
  if (!shared && accepts(kind, *own, track.timeBase)) {
    route.stream = &muxer.addStream(*own, track.timeBase);
  } else if (audio && avcodec_find_decoder(own->codec_id) != nullptr) {
    const AVCodecParameters& converted = route.converter.emplace(*own, track.timeBase, shared).parameters();
    route.timeBase = route.converter->timeBase();
    if (accepts(kind, converted, route.timeBase)) route.stream = &muxer.addStream(converted, route.timeBase);
  }
  if (route.stream != nullptr) {
    if (kind == SinkKind::kAvi) route.gapless.emplace(*route.stream);
    route.stream->disposition = dispositionOf(track);
    addLastingTags(&route.stream->metadata, track.tags);
  }
  return route;
}

}  // namespace

AVStream& addVideo(Muxer& muxer, const SinkSettings& settings, const VideoEncoder& encoder) {
  const VideoDescription& video = settings.video;
  const av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
  encoder.describe(*parameters);
  constexpr std::array kFieldOrders{AV_FIELD_UNKNOWN, AV_FIELD_PROGRESSIVE, AV_FIELD_TT, AV_FIELD_BB};
  parameters->field_order = kFieldOrders.at(static_cast<size_t>(video.fieldOrder));
  const Rational step = frameStep(video.frameRate);
  AVStream& stream =
      muxer.addStream(*parameters, traitsOf(settings.kind).timing == Timing::kNone ? step : tickOf(settings));
  stream.avg_frame_rate = av::toAv(video.frameRate);
  stream.sample_aspect_ratio = av::toAv(video.pixelAspect);
  stream.disposition = AV_DISPOSITION_DEFAULT;
  if (video.displayMatrix) av::setDisplayMatrix(stream, *video.displayMatrix);
  addLastingTags(&stream.metadata, settings.metadata.videoTags);
  return stream;
}

std::vector<TrackRoute> addTracks(Muxer& muxer, const SinkSettings& settings, std::vector<std::string>& warnings) {
  const SinkTraits& traits = traitsOf(settings.kind);
  std::vector<TrackRoute> routes(settings.metadata.tracks.size());
  for (size_t i = 0; traits.tracks && i < routes.size(); ++i) {
    const Track& track = settings.metadata.tracks[i];
    routes[i] = addTrack(muxer, settings.kind, track);
    if (routes[i].stream != nullptr && (!routes[i].converter || isForSharing(traits.kind))) continue;
    warnings.push_back(fmt::format(".{} cannot hold {}, so track {} {}", traits.extension, track.codec, i + 1,
                                   routes[i].stream != nullptr ? "becomes PCM" : "is left out"));
  }
  return routes;
}

void addTagsAndChapters(Muxer& muxer, const SinkSettings& settings) {
  AVFormatContext& container = muxer.container();
  addLastingTags(&container.metadata, settings.metadata.tags);
  const std::vector<Chapter>& chapters = settings.metadata.chapters;
  if (!traitsOf(settings.kind).chapters || chapters.empty()) return;
  container.chapters = static_cast<AVChapter**>(av::allocated(av_calloc(chapters.size(), sizeof(void*))));
  for (const Chapter& chapter : chapters) {
    auto* added = static_cast<AVChapter*>(av::allocated(av_mallocz(sizeof(AVChapter))));
    container.chapters[container.nb_chapters++] = added;
    added->id = container.nb_chapters;
    added->time_base = av::toAv(chapter.timeBase);
    added->start = std::max<int64_t>(chapter.start, 0);
    added->end = std::max(chapter.end, added->start);
    av::addTags(&added->metadata, chapter.tags);
  }
}

}  // namespace rdv
