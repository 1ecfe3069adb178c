#include "media/tracks/av_tracks.h"

extern "C" {
#include <libavutil/parseutils.h>
}

#include <fmt/core.h>

#include <algorithm>

#include "core/strings.h"
#include "core/track/side_data_names.h"
#include "media/ffmpeg/side_data.h"

namespace rdv {
namespace {

using Parameters = AVCodecParameters;
// These integer fields are stored as decimal parameters, unless they are 0.
constexpr auto kIntegerParameters = std::to_array<std::pair<std::string_view, int Parameters::*>>({
    {parameter::kSampleRate, &Parameters::sample_rate},
    {"block_align", &Parameters::block_align},
    {"frame_size", &Parameters::frame_size},
    {"bits_per_coded_sample", &Parameters::bits_per_coded_sample},
    {"bits_per_raw_sample", &Parameters::bits_per_raw_sample},
    {parameter::kInitialPadding, &Parameters::initial_padding},
    {"trailing_padding", &Parameters::trailing_padding},
    {"seek_preroll", &Parameters::seek_preroll},
    {"width", &Parameters::width},
    {"height", &Parameters::height},
    {"video_delay", &Parameters::video_delay},
});

constexpr auto kMediaTypes = std::to_array<std::pair<TrackKind, AVMediaType>>({
    {TrackKind::kAudio, AVMEDIA_TYPE_AUDIO},
    {TrackKind::kSubtitle, AVMEDIA_TYPE_SUBTITLE},
    {TrackKind::kVideo, AVMEDIA_TYPE_VIDEO},
    {TrackKind::kAttachment, AVMEDIA_TYPE_ATTACHMENT},
});

void addTextParameter(Track& track, std::string_view name, const char* value) {
  if (value != nullptr && *value != 0) track.parameters.emplace_back(name, value);
}

void addRatioParameter(Track& track, std::string_view name, AVRational value) {
  if (av::isPositive(value)) track.parameters.emplace_back(name, fmt::format("{}/{}", value.num, value.den));
}

// Stores the result of one of FFmpeg's look-ups by name, unless it is negative because the name is unknown.
template <class Enum>
void setIfFound(Enum& field, int value) {
  if (value >= 0) field = static_cast<Enum>(value);
}

void addVideoParameters(Track& track, const AVCodecParameters& video) {
  addTextParameter(track, "pixel_format", av_get_pix_fmt_name(static_cast<AVPixelFormat>(video.format)));
  addRatioParameter(track, "pixel_aspect", video.sample_aspect_ratio);
  addTextParameter(track, "color_range", av_color_range_name(video.color_range));
  addTextParameter(track, "color_primaries", av_color_primaries_name(video.color_primaries));
  addTextParameter(track, "color_transfer", av_color_transfer_name(video.color_trc));
  addTextParameter(track, "color_matrix", av_color_space_name(video.color_space));
  addTextParameter(track, "chroma_location", av_chroma_location_name(video.chroma_location));
  addTextParameter(track, parameter::kFieldOrder, av::fieldOrderName(video.field_order));
}

void setVideoParameters(AVCodecParameters& video, const Track& track) {
  video.format = av_get_pix_fmt(parameterOf(track, "pixel_format").c_str());
  video.sample_aspect_ratio = ratioParameterOf(track, "pixel_aspect");
  setIfFound(video.color_range, av_color_range_from_name(parameterOf(track, "color_range").c_str()));
  setIfFound(video.color_primaries, av_color_primaries_from_name(parameterOf(track, "color_primaries").c_str()));
  setIfFound(video.color_trc, av_color_transfer_from_name(parameterOf(track, "color_transfer").c_str()));
  setIfFound(video.color_space, av_color_space_from_name(parameterOf(track, "color_matrix").c_str()));
  setIfFound(video.chroma_location, av_chroma_location_from_name(parameterOf(track, "chroma_location").c_str()));
  video.field_order = av::fieldOrderNamed(parameterOf(track, parameter::kFieldOrder));
}

}  // namespace

Track toTrack(const AVCodecParameters& codec, Rational timeBase) {
  const auto* kind = std::ranges::find(kMediaTypes, codec.codec_type, &std::pair<TrackKind, AVMediaType>::second);
  Track track{.kind = kind == kMediaTypes.end() ? TrackKind::kData : kind->first,
              .codec = avcodec_get_name(codec.codec_id),
              .timeBase = timeBase,
              .setup = {codec.extradata, codec.extradata + codec.extradata_size}};
  if (codec.codec_id == AV_CODEC_ID_NONE && track.kind != TrackKind::kAttachment) track.kind = TrackKind::kData;
  for (const auto& [name, member] : kIntegerParameters) {
    if (codec.*member != 0) track.parameters.emplace_back(name, std::to_string(codec.*member));
  }
  if (codec.bit_rate != 0) track.parameters.emplace_back("bit_rate", std::to_string(codec.bit_rate));
  if (track.kind == TrackKind::kAudio) {
    addTextParameter(track, parameter::kChannelLayout, av::layoutText(codec.ch_layout).c_str());
    addTextParameter(track, "sample_format", av_get_sample_fmt_name(static_cast<AVSampleFormat>(codec.format)));
  }
  if (track.kind == TrackKind::kVideo) addVideoParameters(track, codec);
  if (codec.codec_tag != 0 && (track.kind == TrackKind::kVideo || track.kind == TrackKind::kData)) {
    const std::vector<uint8_t> tag = side_data::bytesOf(codec.codec_tag);
    track.parameters.emplace_back(parameter::kCodecTag, std::string(tag.begin(), tag.end()));
  }
  return track;
}

Track toTrack(const AVStream& stream) {
  const Rational timeBase = av::isPositive(stream.time_base) ? av::fromAv(stream.time_base) : Track().timeBase;
  Track track = toTrack(*stream.codecpar, timeBase);
  if (const AVPacket& cover = stream.attached_pic; av::isCoverArt(stream)) {
    track = {TrackKind::kAttachment, track.codec, timeBase, {cover.data, cover.data + cover.size}};
  }
  track.tags = av::tagsOf(stream.metadata);
  addTextParameter(track, parameter::kDisposition, dispositionText(stream.disposition).c_str());
  if (track.kind == TrackKind::kVideo) {
    addRatioParameter(track, "frame_rate", stream.avg_frame_rate);
    if (av::isPositive(stream.sample_aspect_ratio)) eraseValue(track.parameters, "pixel_aspect");
    addRatioParameter(track, "pixel_aspect", stream.sample_aspect_ratio);
  }
  setSideData(track, sideDataOf(stream));
  return track;
}

av::Owned<AVCodecParameters> toCodecParameters(const Track& track) {
  av::Owned<AVCodecParameters> codec = av::own(avcodec_parameters_alloc());
  const auto* kind = std::ranges::find(kMediaTypes, track.kind, &std::pair<TrackKind, AVMediaType>::first);
  codec->codec_type = kind == kMediaTypes.end() ? AVMEDIA_TYPE_DATA : kind->second;
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get_by_name(track.codec.c_str());
  if (descriptor != nullptr && descriptor->type == codec->codec_type) codec->codec_id = descriptor->id;
  for (const auto& [name, member] : kIntegerParameters) {
    (*codec).*member = static_cast<int>(std::min<int64_t>(numberParameterOf(track, name), INT32_MAX));
  }
  codec->bit_rate = numberParameterOf(track, "bit_rate");
  const std::string tag = parameterOf(track, parameter::kCodecTag);
  codec->codec_tag = side_data::valueOf<uint32_t>({tag.begin(), tag.end()});
  if (track.kind == TrackKind::kAudio) {
    codec->format = av_get_sample_fmt(parameterOf(track, "sample_format").c_str());
    av_channel_layout_from_string(&codec->ch_layout, parameterOf(track, parameter::kChannelLayout).c_str());
  }
  if (track.kind == TrackKind::kVideo) setVideoParameters(*codec, track);
  if (!track.setup.empty()) {
    codec->extradata =
        static_cast<uint8_t*>(av::checkAllocated(av_mallocz(track.setup.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
    codec->extradata_size = static_cast<int>(track.setup.size());
    std::ranges::copy(track.setup, codec->extradata);
  }
  return codec;
}

AVRational ratioParameterOf(const Track& track, std::string_view name) {
  AVRational ratio{0, 1};
  const std::string text = parameterOf(track, name);
  const bool valid = !text.empty() && av_parse_ratio(&ratio, text.c_str(), INT32_MAX, AV_LOG_MAX_OFFSET, nullptr) >= 0;
  return valid && av::isPositive(ratio) ? ratio : AVRational{0, 1};
}

std::string dispositionText(int disposition) {
  std::string text;
  for (int bit = 0; bit < 31; ++bit) {
    const char* name = av_disposition_to_string(disposition & 1 << bit);
    if (name != nullptr) text.append(text.empty() ? "" : "+").append(name);
  }
  return text;
}

int parseDisposition(std::string_view names) {
  int disposition = 0;
  for (const std::string_view name : splitAt(names, '+')) {
    disposition |= std::max(0, av_disposition_from_string(std::string(name).c_str()));
  }
  return disposition;
}

TrackPacket toTrackPacket(const AVPacket& packet, uint32_t track) {
  const auto known = [](int64_t time) { return time == AV_NOPTS_VALUE ? std::nullopt : std::optional(time); };
  return {.track = track,
          .pts = known(packet.pts),
          .dts = known(packet.dts),
          .duration = std::max<int64_t>(packet.duration, 0),
          .key = (packet.flags & AV_PKT_FLAG_KEY) != 0,
          .discard = (packet.flags & AV_PKT_FLAG_DISCARD) != 0,
          .data = {packet.data, packet.data + packet.size},
          .sideData = sideDataOf(packet)};
}

av::Owned<AVPacket> toAvPacket(const TrackPacket& packet) {
  av::Owned<AVPacket> result = av::own(av_packet_alloc());
  av::check(av_new_packet(result.get(), static_cast<int>(packet.data.size())), "allocate a packet");
  std::ranges::copy(packet.data, result->data);
  result->pts = packet.pts.value_or(AV_NOPTS_VALUE);
  result->dts = packet.dts.value_or(AV_NOPTS_VALUE);
  result->duration = packet.duration;
  result->flags = (packet.key ? AV_PKT_FLAG_KEY : 0) | (packet.discard ? AV_PKT_FLAG_DISCARD : 0);
  addSideData(*result, packet.sideData);
  return result;
}

}  // namespace rdv
