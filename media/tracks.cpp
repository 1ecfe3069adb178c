#include "media/tracks.h"

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace rdv {
namespace {

using P = AVCodecParameters;
constexpr auto kNumbers = std::to_array<std::pair<std::string_view, int P::*>>({
    {"sample_rate", &P::sample_rate},
    {"block_align", &P::block_align},
    {"frame_size", &P::frame_size},
    {"bits_per_coded_sample", &P::bits_per_coded_sample},
    {"bits_per_raw_sample", &P::bits_per_raw_sample},
    {"initial_padding", &P::initial_padding},
    {"trailing_padding", &P::trailing_padding},
    {"seek_preroll", &P::seek_preroll},
    {"width", &P::width},
    {"height", &P::height},
});

constexpr auto kSideData = std::to_array<std::pair<std::string_view, AVPacketSideDataType>>({
    {"skip_samples", AV_PKT_DATA_SKIP_SAMPLES},
    {"new_setup", AV_PKT_DATA_NEW_EXTRADATA},
    {"parameter_change", AV_PKT_DATA_PARAM_CHANGE},
    {"subtitle_position", AV_PKT_DATA_SUBTITLE_POSITION},
    {"webvtt_identifier", AV_PKT_DATA_WEBVTT_IDENTIFIER},
    {"webvtt_settings", AV_PKT_DATA_WEBVTT_SETTINGS},
    {"block_additional", AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL},
});

std::string parameter(const Track& track, std::string_view name) {
  const auto found = std::ranges::find(track.parameters, name, &Tags::value_type::first);
  return found == track.parameters.end() ? "" : found->second;
}

template <class Number>
Number numberIn(const std::string& text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::max<Number>(number, 0);
}

std::string dispositionText(int disposition) {
  std::string text;
  for (int bit = 0; bit < 31; ++bit) {
    const char* name = av_disposition_to_string(disposition & 1 << bit);
    if (name != nullptr) text.append(text.empty() ? "" : "+").append(name);
  }
  return text;
}

}  // namespace

Track trackOf(const AVCodecParameters& codec, Rational timeBase) {
  const bool audio = codec.codec_type == AVMEDIA_TYPE_AUDIO;
  Track track{.kind = audio ? TrackKind::kAudio : TrackKind::kSubtitle,
              .codec = avcodec_get_name(codec.codec_id),
              .timeBase = timeBase,
              .setup = {codec.extradata, codec.extradata + codec.extradata_size}};
  for (const auto& [name, member] : kNumbers) {
    if (codec.*member != 0) track.parameters.emplace_back(name, std::to_string(codec.*member));
  }
  if (codec.bit_rate != 0) track.parameters.emplace_back("bit_rate", std::to_string(codec.bit_rate));
  if (!audio) return track;
  if (const std::string layout = av::layoutText(codec.ch_layout); !layout.empty()) {
    track.parameters.emplace_back("channel_layout", layout);
  }
  if (const char* format = av_get_sample_fmt_name(static_cast<AVSampleFormat>(codec.format))) {
    track.parameters.emplace_back("sample_format", format);
  }
  return track;
}

Track trackOf(const AVStream& stream) {
  Track track = trackOf(*stream.codecpar, av::fromAv(stream.time_base));
  track.tags = av::tagsOf(stream.metadata);
  if (stream.disposition != 0) track.parameters.emplace_back("disposition", dispositionText(stream.disposition));
  return track;
}

av::Owned<AVCodecParameters> parametersOf(const Track& track) {
  av::Owned<AVCodecParameters> codec = av::own(avcodec_parameters_alloc());
  codec->codec_type = track.kind == TrackKind::kAudio ? AVMEDIA_TYPE_AUDIO : AVMEDIA_TYPE_SUBTITLE;
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get_by_name(track.codec.c_str());
  if (descriptor != nullptr && descriptor->type == codec->codec_type) codec->codec_id = descriptor->id;
  for (const auto& [name, member] : kNumbers) (*codec).*member = numberIn<int>(parameter(track, name));
  codec->bit_rate = numberIn<int64_t>(parameter(track, "bit_rate"));
  if (track.kind == TrackKind::kAudio) {
    codec->format = av_get_sample_fmt(parameter(track, "sample_format").c_str());
    av_channel_layout_from_string(&codec->ch_layout, parameter(track, "channel_layout").c_str());
  }
  if (!track.setup.empty()) {
    codec->extradata =
        static_cast<uint8_t*>(av::allocated(av_mallocz(track.setup.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
    codec->extradata_size = static_cast<int>(track.setup.size());
    std::ranges::copy(track.setup, codec->extradata);
  }
  return codec;
}

int dispositionOf(const Track& track) {
  const std::string names = parameter(track, "disposition");
  int disposition = 0;
  for (const std::string_view name : splitAt(names, '+')) {
    disposition |= std::max(0, av_disposition_from_string(std::string(name).c_str()));
  }
  return disposition;
}

TrackPacket trackPacketOf(const AVPacket& packet, uint32_t track) {
  const auto known = [](int64_t time) { return time == AV_NOPTS_VALUE ? std::nullopt : std::optional(time); };
  TrackPacket result{.track = track,
                     .pts = known(packet.pts),
                     .dts = known(packet.dts),
                     .duration = std::max<int64_t>(packet.duration, 0),
                     .key = (packet.flags & AV_PKT_FLAG_KEY) != 0,
                     .discard = (packet.flags & AV_PKT_FLAG_DISCARD) != 0,
                     .data = {packet.data, packet.data + packet.size}};
  for (const auto& [name, type] : kSideData) {
    size_t size = 0;
    const uint8_t* data = av_packet_get_side_data(&packet, type, &size);
    if (data != nullptr) result.sideData.emplace_back(name, std::vector(data, data + size));
  }
  return result;
}

av::Owned<AVPacket> avPacketOf(const TrackPacket& packet) {
  av::Owned<AVPacket> result = av::own(av_packet_alloc());
  av::check(av_new_packet(result.get(), static_cast<int>(packet.data.size())), "allocate a packet");
  std::ranges::copy(packet.data, result->data);
  result->pts = packet.pts.value_or(AV_NOPTS_VALUE);
  result->dts = packet.dts.value_or(AV_NOPTS_VALUE);
  result->duration = packet.duration;
  result->flags = (packet.key ? AV_PKT_FLAG_KEY : 0) | (packet.discard ? AV_PKT_FLAG_DISCARD : 0);
  for (const auto& [name, bytes] : packet.sideData) {
    for (const auto& [known, type] : kSideData) {
      if (name != known) continue;
      std::ranges::copy(bytes, av::allocated(av_packet_new_side_data(result.get(), type, bytes.size())));
    }
  }
  return result;
}

}  // namespace rdv
