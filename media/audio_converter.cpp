#include "media/audio_converter.h"

#include <cstring>

namespace rdv {

AudioConverter::AudioConverter(const AVCodecParameters& audio, Rational timeBase,
                               const std::optional<AudioCoding>& coding)
    : decoder_(av::makeDecoder(avcodec_find_decoder(audio.codec_id), audio, av::toAv(timeBase))) {
  av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the audio decoder");
  if (coding) {
    encoder_.emplace(*coding).describe(*parameters_);
    return;
  }
  const auto stated = static_cast<AVSampleFormat>(audio.format);
  const AVSampleFormat format = av_get_packed_sample_fmt(stated != AV_SAMPLE_FMT_NONE ? stated : decoder_->sample_fmt);
  AVCodecParameters& pcm = *parameters_;
  pcm.codec_type = AVMEDIA_TYPE_AUDIO;
  pcm.codec_id = av_get_pcm_codec(format, 0);
  pcm.format = format;
  pcm.sample_rate = audio.sample_rate;
  av::check(av_channel_layout_copy(&pcm.ch_layout, &audio.ch_layout), "describe the audio");
  pcm.bits_per_coded_sample = 8 * av_get_bytes_per_sample(format);
  pcm.block_align = pcm.ch_layout.nb_channels * av_get_bytes_per_sample(format);
  pcm.bit_rate = int64_t{8} * pcm.block_align * pcm.sample_rate;
}

av::Owned<AVPacket> AudioConverter::interleave(const AVFrame& frame) {
  const auto format = static_cast<AVSampleFormat>(frame.format);
  const int channels = parameters_->ch_layout.nb_channels;
  if (av_get_packed_sample_fmt(format) != parameters_->format || frame.ch_layout.nb_channels != channels ||
      frame.sample_rate != parameters_->sample_rate) {
    return nullptr;
  }
  av::Owned<AVPacket> packet = av::own(av_packet_alloc());
  av::check(av_new_packet(packet.get(), frame.nb_samples * parameters_->block_align), "allocate a packet");
  if (av_sample_fmt_is_planar(format) == 0) {
    std::memcpy(packet->data, frame.data[0], packet->size);
  } else {
    const size_t bytes = av_get_bytes_per_sample(format);
    for (size_t i = 0; i < packet->size / bytes; ++i) {
      std::memcpy(packet->data + i * bytes, frame.extended_data[i % channels] + i / channels * bytes, bytes);
    }
  }
  packet->pts = packet->dts = frame.best_effort_timestamp;
  packet->duration = av_rescale_q(frame.nb_samples, {1, frame.sample_rate}, decoder_->pkt_timebase);
  packet->flags = AV_PKT_FLAG_KEY;
  return packet;
}

bool AudioConverter::convert(const AVPacket* packet, const std::function<void(AVPacket&)>& take) {
  if (packet != nullptr && packet->size == 0) return true;  // a decoder would take it for the end
  bool whole = avcodec_send_packet(decoder_.get(), packet) >= 0;
  const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  int result = 0;
  while ((result = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0) {
    if (encoder_) {
      frame->pts = frame->best_effort_timestamp;
      encoder_->encode(*frame, av::fromAv(decoder_->pkt_timebase), take);
      continue;
    }
    const av::Owned<AVPacket> samples = interleave(*frame);
    if (samples) take(*samples);
    whole = whole && samples;
  }
  if (encoder_ && packet == nullptr) encoder_->finish(take);
  return whole && (result == AVERROR(EAGAIN) || result == AVERROR_EOF);
}

}  // namespace rdv
