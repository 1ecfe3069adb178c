#include "media/audio/sample_counter.h"

#include <utility>

#include "core/track/side_data_names.h"
#include "media/audio/sound_format.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

// This rate applies to a track that states none and cannot be decoded.
constexpr int kAssumedRate = 48'000;

}  // namespace

SampleCounter::SampleCounter(const Track& track, bool wantsFrames)
    : timeBase_(track.timeBase),
      parameters_(toCodecParameters(track)),
      wantsFrames_(wantsFrames),
      rate_(parameters_->sample_rate > 0 ? parameters_->sample_rate : kAssumedRate),
      channels_(parameters_->ch_layout.nb_channels) {
  if (parameters_->codec_id != AV_CODEC_ID_FLAC || parameters_->sample_rate == 0 || wantsFrames) return;
  parserContext_ = av::own(avcodec_alloc_context3(nullptr));
  av::check(avcodec_parameters_to_context(parserContext_.get(), parameters_.get()), "set up the parser");
  parser_.reset(av_parser_init(AV_CODEC_ID_FLAC), [](AVCodecParserContext* parser) { av_parser_close(parser); });
  if (parser_) parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
}

// Returns 0 if only decoding can give the count.
int64_t SampleCounter::countWithoutDecoding(const TrackPacket& packet) const {
  if (isRawPcm(*parameters_)) {
    return std::ssize(packet.data) * 8 / (int64_t{av_get_exact_bits_per_sample(parameters_->codec_id)} * channels_);
  }
  if (!parser_) return 0;
  const av::Owned<AVPacket> padded = toAvPacket(packet);
  uint8_t* data = nullptr;
  int size = 0;
  parser_->duration = 0;
  av_parser_parse2(parser_.get(), parserContext_.get(), &data, &size, padded->data, padded->size, 0, 0, 0);
  return parser_->duration;
}

bool SampleCounter::openDecoder() {
  const AVCodec* codec = std::exchange(triedDecoder_, true) ? nullptr : avcodec_find_decoder(parameters_->codec_id);
  if (codec != nullptr) {
    decoder_ = av::makeDecoder(codec, *parameters_, av::toAv(timeBase_));
    // The decoder must return the hidden samples too, so that they can be counted.
    decoder_->flags2 |= AV_CODEC_FLAG2_SKIP_MANUAL;
    if (avcodec_open2(decoder_.get(), nullptr, nullptr) < 0) decoder_.reset();
  }
  return decoder_ != nullptr;
}

int64_t SampleCounter::decode(const AVPacket* packet, SoundPacket& sound) {
  sound.undecodable = !openDecoder() || avcodec_send_packet(decoder_.get(), packet) < 0;
  sound.samples = 0;
  int64_t skip = 0;
  while (decoder_) {
    av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    const int result = avcodec_receive_frame(decoder_.get(), frame.get());
    sound.undecodable = sound.undecodable || (result < 0 && result != AVERROR(EAGAIN) && result != AVERROR_EOF);
    if (result < 0) break;
    if (const AVFrameSideData* side = av_frame_get_side_data(frame.get(), AV_FRAME_DATA_SKIP_SAMPLES)) {
      skip = std::max<int64_t>(skip, side_data::valueOf<SkipSamples>({side->data, side->data + side->size}).front);
    }
    if (frame->sample_rate > 0) rate_ = frame->sample_rate;
    channels_ = frame->ch_layout.nb_channels;
    sound.samples += frame->nb_samples;
    sound.frames.emplace_back(std::move(frame));
  }
  return skip;
}

void SampleCounter::ensureDecoded(SoundPacket& sound) {
  if (!sound.frames.empty()) return;
  SoundPacket decoded;
  decode(toAvPacket({.data = sound.packet.data}).get(), decoded);
  sound.frames = std::move(decoded.frames);
}

SoundPacket SampleCounter::measure(TrackPacket packet) {
  SoundPacket sound;
  sound.samples = wantsFrames_ || packet.data.empty() ? 0 : countWithoutDecoding(packet);
  // An empty packet is not decoded, because the decoder would mistake it for the end of the stream.
  if (sound.samples == 0 && !packet.data.empty()) {
    TrackPacket unmarked = packet;
    unmarked.discard = false;
    SkipSamples().storeIn(unmarked);
    sound.skippedByDecoder = decode(toAvPacket(unmarked).get(), sound);
  }
  sound.rate = rate_;
  sound.channels = channels_;
  sound.packet = std::move(packet);
  return sound;
}

SoundPacket SampleCounter::drain() {
  SoundPacket sound;
  if (decoder_ && wantsFrames_) decode(nullptr, sound);
  sound.rate = rate_;
  sound.channels = channels_;
  return sound;
}

}  // namespace rdv
