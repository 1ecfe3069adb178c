#include "media/audio/sound_format.h"

#include "core/track/side_data_names.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

// Returns the significant bits of a sample that is decoded as a 16-bit or 32-bit integer, and 0 for other formats.
int integerBitDepth(const Track& track) {
  const AVSampleFormat format = SoundFormat::of(track).sampleFormat;
  if (format != AV_SAMPLE_FMT_S16 && format != AV_SAMPLE_FMT_S32) return 0;
  const int64_t stated = numberParameterOf(track, "bits_per_raw_sample");
  return stated > 0 && stated < 32 ? static_cast<int>(stated) : 8 * av_get_bytes_per_sample(format);
}

}  // namespace

SoundFormat SoundFormat::of(const Track& track) {
  SoundFormat format{sampleRateOf(track), parameterOf(track, parameter::kChannelLayout),
                     av_get_packed_sample_fmt(av_get_sample_fmt(parameterOf(track, "sample_format").c_str()))};
  if (format.rate == 0) format.rate = 48'000;
  if (format.channels() == 0) format.layout = "stereo";
  if (format.sampleFormat == AV_SAMPLE_FMT_NONE) format.sampleFormat = AV_SAMPLE_FMT_FLT;
  return format;
}

SoundFormat SoundFormat::of(const AVFrame& frame) {
  return {frame.sample_rate, av::layoutText(frame.ch_layout),
          av_get_packed_sample_fmt(static_cast<AVSampleFormat>(frame.format))};
}

av::Owned<AVFrame> SoundFormat::makeFrame() const {
  av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  frame->format = sampleFormat;
  frame->sample_rate = rate;
  av_channel_layout_from_string(&frame->ch_layout, layout.c_str());
  return frame;
}

int SoundFormat::channels() const { return makeFrame()->ch_layout.nb_channels; }

size_t SoundFormat::stride() const { return static_cast<size_t>(channels()) * av_get_bytes_per_sample(sampleFormat); }

void widenFormat(Track& track, const AVFrame& frame) {
  const bool unknown = sampleRateOf(track) == 0;
  if (frame.sample_rate > sampleRateOf(track)) {
    setValue(track.parameters, parameter::kSampleRate, std::to_string(frame.sample_rate));
  }
  if (unknown || frame.ch_layout.nb_channels > SoundFormat::of(track).channels()) {
    setValue(track.parameters, parameter::kChannelLayout, av::layoutText(frame.ch_layout));
  }
  setValue(track.parameters, "sample_format", av_get_sample_fmt_name(static_cast<AVSampleFormat>(frame.format)));
}

bool isRawPcm(const AVCodecParameters& audio) {
  return std::string_view(avcodec_get_name(audio.codec_id)).starts_with("pcm_") && audio.sample_rate > 0 &&
         audio.ch_layout.nb_channels > 0 && av_get_exact_bits_per_sample(audio.codec_id) >= 8;
}

bool isLossless(const Track& track) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get_by_name(track.codec.c_str());
  // FFmpeg marks DTS as both lossy and lossless, and it is nearly always lossy.
  return track.codec.starts_with("pcm_") ||
         (descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_LOSSLESS) != 0 && track.codec != "dts");
}

SoundCoding pcmCodingFor(const Track& track) {
  const SoundFormat format = SoundFormat::of(track);
  if (format.sampleFormat == AV_SAMPLE_FMT_S32 && integerBitDepth(track) <= 24) return {"pcm_s24le", format};
  return {avcodec_get_name(av_get_pcm_codec(format.sampleFormat, 0)), format};
}

std::optional<SoundCoding> flacCodingFor(const Track& track) {
  constexpr int kMaxChannels = 8;
  const SoundFormat format = SoundFormat::of(track);
  const int depth = integerBitDepth(track);
  if ((depth != 16 && depth != 24) || format.channels() > kMaxChannels) return std::nullopt;
  return SoundCoding{"flac", format, {{"bits_per_raw_sample", std::to_string(depth)}}};
}

}  // namespace rdv
