#include "media/gapless.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace rdv {
namespace {

uint8_t silenceOf(AVCodecID codec) {
  if (codec == AV_CODEC_ID_PCM_U8) return 0x80;
  if (codec == AV_CODEC_ID_PCM_ALAW) return 0xd5;
  return codec == AV_CODEC_ID_PCM_MULAW ? 0xff : 0;
}

}  // namespace

bool Gapless::suits(const AVCodecParameters& audio) {
  return std::string_view(avcodec_get_name(audio.codec_id)).starts_with("pcm_") && audio.sample_rate > 0 &&
         audio.ch_layout.nb_channels > 0 && av_get_exact_bits_per_sample(audio.codec_id) >= 8;
}

void Gapless::pass(AVPacket& packet, const std::function<void(AVPacket&)>& take) {
  const AVCodecParameters& audio = *stream_->codecpar;
  const AVRational sample{1, audio.sample_rate};
  const int bytes = audio.ch_layout.nb_channels * av_get_exact_bits_per_sample(audio.codec_id) / 8;
  const auto give = [&](AVPacket& next) {
    next.stream_index = stream_->index;
    next.pts = next.dts = av_rescale_q(samples_, sample, stream_->time_base);
    samples_ += next.size / bytes;
    take(next);
  };
  int64_t gap = av_sat_sub64(av_rescale_q(packet.pts, stream_->time_base, sample), samples_);
  // Timestamps are rounded, and jitter.
  if (samples_ > 0 && std::abs(gap) < audio.sample_rate / 50) gap = 0;
  while (gap > 0) {
    const auto count = static_cast<int>(std::min<int64_t>(gap, 4096));
    const av::Owned<AVPacket> silence = av::own(av_packet_alloc());
    av::check(av_new_packet(silence.get(), count * bytes), "allocate a packet");
    std::memset(silence->data, silenceOf(audio.codec_id), silence->size);
    silence->flags = AV_PKT_FLAG_KEY;
    give(*silence);
    gap -= count;
  }
  if (gap <= -(packet.size / bytes)) return;
  packet.data -= gap * bytes;
  packet.size += static_cast<int>(gap * bytes);
  give(packet);
}

}  // namespace rdv
