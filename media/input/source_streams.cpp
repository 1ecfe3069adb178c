#include "media/input/source_streams.h"

#include <fmt/core.h>

#include <span>

#include "core/track/side_data_names.h"
#include "media/ffmpeg/side_data.h"
#include "media/input/video_decoder.h"
#include "media/output/matroska_extras.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

// Some demuxers are named after a list of formats, such as "matroska,webm", so only the start is compared.
bool isFormat(const AVFormatContext& container, std::string_view name) {
  return std::string_view(container.iformat->name).starts_with(name);
}

// QuickTime keeps its chapters in a text track, which the demuxer has already read and marked as discarded.
bool isChapterTrack(const AVFormatContext& container, const AVStream& stream) {
  return isFormat(container, "mov") && stream.discard == AVDISCARD_ALL &&
         stream.codecpar->codec_id == AV_CODEC_ID_BIN_DATA;
}

}  // namespace

SourceStreams::SourceStreams(const SourceDemuxer& demuxer, const SourceOptions& options)
    : demuxer_(demuxer), audio_(options.audio), otherTracks_(options.otherTracks) {
  const AVFormatContext& container = demuxer.container();
  metadata.tags = av::tagsOf(container.metadata);
  if (container.start_time_realtime > 0) metadata.wallClock = container.start_time_realtime;
  for (const AVChapter* chapter : std::span(container.chapters, container.nb_chapters)) {
    metadata.chapters.push_back(
        {av::fromAv(chapter->time_base), chapter->start, chapter->end, av::tagsOf(chapter->metadata)});
  }
  if (demuxer.dropsChapters()) losses.emplace_back("nested, unordered or alternative chapters");
  describeVideo();
  std::vector<int> streamOfTrack;
  for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
    if (stream == &demuxer.video()) continue;
    routes_[stream->index] = {};
    hasAudio = hasAudio || stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    if (!isWanted(*stream) || isChapterTrack(container, *stream)) {
      stream->discard = AVDISCARD_ALL;
      continue;
    }
    stream->discard = AVDISCARD_DEFAULT;
    streamOfTrack.push_back(stream->index);
    metadata.tracks.push_back(toTrack(*stream));
  }
  if (isFormat(container, "matroska")) matroska::unwrap(metadata);
  for (uint32_t track = 0; track < metadata.tracks.size(); ++track) {
    const TrackKind kind = metadata.tracks[track].kind;
    const bool text = container.streams[streamOfTrack[track]]->codecpar->codec_id == AV_CODEC_ID_SUBRIP;
    if (kind != TrackKind::kAttachment) routes_[streamOfTrack[track]] = {track, text && kind == TrackKind::kData};
  }
}

void SourceStreams::describeVideo() {
  const AVFormatContext& container = demuxer_.container();
  const AVStream& video = demuxer_.video();
  metadata.videoTags = av::tagsOf(video.metadata);
  metadata.videoSideData = sideDataOf(video);
  eraseValue(metadata.videoSideData, side_data::kPalette);  // each frame has its palette as a plane
  for (auto& [name, bytes] : demuxer_.containerSideData()) setValue(metadata.videoSideData, name, std::move(bytes));
  // An export to GIF loops for ever unless it has a loop count, so a GIF that plays once must state that.
  if (isFormat(container, "gif") && findValue(metadata.videoSideData, side_data::kLoopCount) == nullptr) {
    metadata.videoSideData.emplace_back(side_data::kLoopCount, side_data::bytesOf(uint32_t{1}));
  }
  // An export marks the video as the default stream unless a disposition is stored. Most containers have no such flag,
  // so a missing flag counts only in those that do.
  const bool statesDefault = isFormat(container, "matroska") || isFormat(container, "mov");
  if (video.disposition != AV_DISPOSITION_DEFAULT && (statesDefault || video.disposition != 0)) {
    metadata.videoParameters.emplace_back(parameter::kDisposition, dispositionText(video.disposition));
  }
  // FieldOrder cannot tell these two orders from "tt" and "bb", so FFmpeg's name is kept for exports.
  if (const AVFieldOrder order = video.codecpar->field_order; order == AV_FIELD_TB || order == AV_FIELD_BT) {
    metadata.videoParameters.emplace_back(parameter::kFieldOrder, av::fieldOrderName(order));
  }
  if (losesAlpha(video)) losses.emplace_back("alpha channel (this FFmpeg lacks libvpx)");
}

bool SourceStreams::isWanted(const AVStream& stream) const {
  return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO ? audio_ : otherTracks_;
}

std::optional<TrackPacket> SourceStreams::convert(const AVPacket& packet) {
  const auto [route, isNew] = routes_.try_emplace(packet.stream_index);
  const AVStream& stream = *demuxer_.container().streams[packet.stream_index];
  hasAudio = hasAudio || stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  // The tracks are fixed when the input is opened, so a stream that appears later cannot be stored.
  if (isNew && isWanted(stream)) {
    const Track track = toTrack(stream);
    losses.push_back(fmt::format("late stream {} ({}, {})", stream.index, kindName(track.kind), track.codec));
  }
  if (!route->second.track) return std::nullopt;
  TrackPacket result = toTrackPacket(packet, *route->second.track);
  if (route->second.wrapped) matroska::unwrap(result);
  return result;
}

}  // namespace rdv
