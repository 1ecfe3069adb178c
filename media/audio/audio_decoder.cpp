#include "media/audio/audio_decoder.h"

#include "media/tracks/av_tracks.h"

namespace rdv {

class AudioDecoder::State {
 public:
  explicit State(const Track& track) {
    const av::Owned<AVCodecParameters> parameters = toCodecParameters(track);
    decoder_ = av::makeDecoder(avcodec_find_decoder(parameters->codec_id), *parameters, av::toAv(track.timeBase));
    av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the audio decoder");
  }

  std::vector<SoundBlock> decode(const TrackPacket& packet) {
    std::vector<SoundBlock> blocks;
    // The decoder would mistake an empty packet for the end of the stream.
    if (packet.data.empty() || avcodec_send_packet(decoder_.get(), toAvPacket(packet).get()) < 0) return blocks;
    while (avcodec_receive_frame(decoder_.get(), frame_.get()) >= 0) {
      SoundBlock block{.values = resample()};
      if (frame_->best_effort_timestamp != AV_NOPTS_VALUE) block.pts = frame_->best_effort_timestamp;
      if (!block.values.empty()) blocks.push_back(std::move(block));
    }
    return blocks;
  }

  void restart() {
    avcodec_flush_buffers(decoder_.get());
    swr_close(resampler_.get());
  }

 private:
  std::vector<float> resample() {
    if (frame_->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
      av_channel_layout_default(&frame_->ch_layout, frame_->ch_layout.nb_channels);
    }
    const av::Owned<AVFrame> sound = av::makeAudioFrame(AV_SAMPLE_FMT_FLT, kSoundRate, kSoundChannels);
    if (swr_convert_frame(resampler_.get(), sound.get(), frame_.get()) < 0) {
      // The input format has changed. A closed resampler configures itself again from the next frame.
      swr_close(resampler_.get());
      if (swr_convert_frame(resampler_.get(), sound.get(), frame_.get()) < 0) return {};
    }
    const auto* values = reinterpret_cast<const float*>(sound->data[0]);
    return {values, values + sound->nb_samples * kSoundChannels};
  }

  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVFrame> frame_ = av::own(av_frame_alloc());
  std::unique_ptr<SwrContext, void (*)(SwrContext*)> resampler_{av::checkAllocated(swr_alloc()),
                                                                [](SwrContext* context) { swr_free(&context); }};
};

AudioDecoder::AudioDecoder(const Track& track) : state_(std::make_unique<State>(track)) {}
AudioDecoder::~AudioDecoder() = default;

std::vector<SoundBlock> AudioDecoder::decode(const TrackPacket& packet) { return state_->decode(packet); }
void AudioDecoder::restart() { state_->restart(); }

}  // namespace rdv
