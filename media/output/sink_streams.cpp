#include "media/output/sink_streams.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/time_base.h"
#include "core/track/side_data_names.h"
#include "media/ffmpeg/side_data.h"
#include "media/input/frame_clock.h"
#include "media/output/export_tags.h"
#include "media/output/sink_kinds.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

using enum SinkKind;

void setOption(Muxer& muxer, const char* name, const std::string& value) {
  av::check(av_opt_set(muxer.container().priv_data, name, value.c_str(), 0), "set up the muxer");
}

// FFmpeg has more field orders than FieldOrder, such as "tb". The source's own is used as long as it still agrees with
// the description, except in Y4M.
AVFieldOrder exportedFieldOrder(const SinkSettings& settings) {
  const FieldOrder order = settings.video.fieldOrder;
  const std::string* storedName = findValue(settings.metadata.videoParameters, parameter::kFieldOrder);
  if (storedName != nullptr && av::fromAv(av::fieldOrderNamed(*storedName)) == order && settings.kind != kY4m) {
    return av::fieldOrderNamed(*storedName);
  }
  constexpr std::array kOrders{AV_FIELD_UNKNOWN, AV_FIELD_PROGRESSIVE, AV_FIELD_TT, AV_FIELD_BB};
  return kOrders.at(static_cast<size_t>(order));
}

// Matroska needs a name and a type for each attached file, which cover art from another container lacks.
void nameAttachment(AVStream& stream, const Track& track) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(track.codec.c_str());
  const bool hasMimeType = codec != nullptr && codec->mime_types != nullptr;
  const bool cover = codec != nullptr && codec->type == AVMEDIA_TYPE_VIDEO;
  const std::string name = cover ? "cover." + (track.codec == "mjpeg" ? "jpg" : track.codec) : "attachment";
  av_dict_set(&stream.metadata, "filename", name.c_str(), AV_DICT_DONT_OVERWRITE);
  av_dict_set(&stream.metadata, "mimetype", hasMimeType ? codec->mime_types[0] : "application/octet-stream",
              AV_DICT_DONT_OVERWRITE);
}

void configureQuickTime(Muxer& muxer, const SinkSettings& settings) {
  muxer.putIndexFirst(settings.kind == kMp4);
  // The muxer would leave out a colour description that is known only in part.
  const Colour& colour = settings.video.colour;
  if (colour != Colour{.range = colour.range}) setOption(muxer, "movflags", "+write_colr");
  if (findValue(settings.metadata.videoSideData, side_data::kIccProfile) != nullptr) {
    setOption(muxer, "movflags", "+write_colr+prefer_icc");
  }
  if (settings.kind == kMov && !std::ranges::all_of(settings.metadata.tags, isQuickTimeTag, &Tags::value_type::first)) {
    setOption(muxer, "movflags", "+use_metadata_tags");
  }
  // The edit list that delays a stream counts in the movie's time scale, which must represent the first frame's time.
  const int64_t timeScale = std::lcm<int64_t>(1000, settings.tick.value_or(settings.video.timeBase).den);
  if (settings.firstPicture > settings.origin && timeScale <= 1'000'000)
    setOption(muxer, "movie_timescale", std::to_string(timeScale));
}

void configureLoop(Muxer& muxer, const SinkSettings& settings) {
  const std::vector<uint8_t>* bytes = findValue(settings.metadata.videoSideData, side_data::kLoopCount);
  if (bytes == nullptr) return;
  const int64_t plays = std::min<uint32_t>(side_data::valueOf<uint32_t>(*bytes), UINT16_MAX);
  if (settings.kind == kApng) setOption(muxer, "plays", std::to_string(plays));
  // A GIF counts the repetitions after the first play. For its muxer, -1 means none and 0 means endless.
  if (settings.kind == kGif)
    setOption(muxer, "loop", std::to_string(plays == 1 ? -1 : std::max<int64_t>(plays - 1, 0)));
}

}  // namespace

// avformat_query_codec accepts codecs that the muxer then refuses, so this writes a trial header and discards it.
bool muxerAccepts(SinkKind kind, const Track& track) {
  if (toCodecParameters(track)->codec_id == AV_CODEC_ID_NONE) return false;
  // A container has no tag for most raw pixel formats, and would state a wrong one.
  if (track.kind == TrackKind::kVideo && track.codec == "rawvideo") return false;
  Muxer trial(traitsOf(kind).muxer, std::nullopt);
  addTrack(trial, track);
  return avformat_write_header(&trial.container(), nullptr) >= 0;
}

bool storesCodecDelay(const std::string& codec) { return codec == "opus" || LIBAVFORMAT_VERSION_MAJOR >= 61; }

AVStream& addVideo(Muxer& muxer, const SinkSettings& settings, const VideoEncoder& encoder) {
  const VideoDescription& video = settings.video;
  const av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
  encoder.describe(*parameters);
  parameters->field_order = exportedFieldOrder(settings);
  const bool timed = traitsOf(settings.kind).timestamps != Timestamps::kNone;
  AVStream& stream =
      muxer.addStream(*parameters, timed ? settings.tick.value_or(video.timeBase) : framePeriod(video.frameRate));
  stream.avg_frame_rate = av::toAv(video.frameRate);
  stream.sample_aspect_ratio = av::toAv(video.pixelAspect);
  const std::string* disposition = findValue(settings.metadata.videoParameters, parameter::kDisposition);
  stream.disposition = disposition == nullptr ? AV_DISPOSITION_DEFAULT : parseDisposition(*disposition);
  addSideData(stream, settings.metadata.videoSideData);
  av::addTags(&stream.metadata, settings.metadata.videoTags);
  return stream;
}

AVStream& addTrack(Muxer& muxer, const Track& track) {
  const av::Owned<AVCodecParameters> parameters = toCodecParameters(track);
  // Each container has its own codec tags. If the source's tag is not valid here, 0 lets the muxer pick the right one.
  if (av_codec_get_tag(muxer.container().oformat->codec_tag, parameters->codec_id) != 0 &&
      av_codec_get_id(muxer.container().oformat->codec_tag, parameters->codec_tag) != parameters->codec_id) {
    parameters->codec_tag = 0;
  }
  AVStream& stream = muxer.addStream(*parameters, track.timeBase);
  stream.disposition = parseDisposition(parameterOf(track, parameter::kDisposition)) & ~AV_DISPOSITION_ATTACHED_PIC;
  stream.avg_frame_rate = ratioParameterOf(track, "frame_rate");
  stream.sample_aspect_ratio = parameters->sample_aspect_ratio;
  av::addTags(&stream.metadata, track.tags);
  addSideData(stream, sideDataOf(track));
  if (track.kind == TrackKind::kAttachment) nameAttachment(stream, track);
  return stream;
}

void addTagsAndChapters(Muxer& muxer, const SinkSettings& settings) {
  AVFormatContext& container = muxer.container();
  av::addTags(&container.metadata, settings.metadata.tags);
  std::vector<Chapter> chapters = sortedByStart(settings.metadata.chapters);
  if (!traitsOf(settings.kind).chapters || chapters.empty()) return;
  // QuickTime's first chapter starts with the file, whatever its own time.
  const Nanoseconds first = toNanoseconds(chapters.front().start, chapters.front().timeBase);
  if (isQuickTime(settings.kind) && first - settings.origin > kOneMillisecond)
    chapters.insert(chapters.begin(), {kNanosecondTimeBase, settings.origin, first, {{"title", "Start"}}});
  container.chapters = static_cast<AVChapter**>(av::checkAllocated(av_calloc(chapters.size(), sizeof(void*))));
  // NUT's and MOV's muxers cannot take the finest time bases.
  const Rational unit =
      traitsOf(settings.kind).muxer == std::string_view("matroska") ? kNanosecondTimeBase : kMillisecondTimeBase;
  int64_t earliest = 0;
  for (const Chapter& chapter : chapters) {
    const auto toExportTicks = [&](int64_t ticks) {
      return rescaleNearest(toNanoseconds(ticks, chapter.timeBase) - settings.origin, kNanosecondTimeBase, unit);
    };
    auto* added = static_cast<AVChapter*>(av::checkAllocated(av_mallocz(sizeof(AVChapter))));
    container.chapters[container.nb_chapters++] = added;
    added->id = container.nb_chapters;
    added->time_base = av::toAv(unit);
    added->start = std::max(toExportTicks(chapter.start), earliest);
    // FFmpeg reads only those chapters of Matroska that start later than the one before.
    if (unit == kNanosecondTimeBase) earliest = added->start + 1;
    added->end = std::max(toExportTicks(chapter.end), added->start);
    av::addTags(&added->metadata, chapter.tags);
  }
}

void configureMuxer(Muxer& muxer, const SinkSettings& settings) {
  if (settings.kind == kY4m) muxer.container().strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
  // The muxer buffers a whole cluster in memory, so clusters are kept small.
  if (settings.kind == kMkv) setOption(muxer, "cluster_size_limit", "512Ki");
  if (isQuickTime(settings.kind)) configureQuickTime(muxer, settings);
  configureLoop(muxer, settings);
}

}  // namespace rdv
