#pragma once

#include <functional>

#include "media/audio_encoder.h"

namespace rdv {

// Recodes audio for a container that refuses its codec: as asked, or else into PCM of the decoder's own precision.
class AudioConverter {
 public:
  AudioConverter(const AVCodecParameters& audio, Rational timeBase, const std::optional<AudioCoding>& coding);

  [[nodiscard]] const AVCodecParameters& parameters() const { return *parameters_; }
  // Of the results.
  [[nodiscard]] Rational timeBase() const {
    return encoder_ ? encoder_->timeBase() : av::fromAv(decoder_->pkt_timebase);
  }
  // A null packet ends the stream. Returns false if some audio could not be converted.
  bool convert(const AVPacket* packet, const std::function<void(AVPacket&)>& take);

 private:
  av::Owned<AVPacket> interleave(const AVFrame& frame);

  av::Owned<AVCodecContext> decoder_;
  std::optional<AudioEncoder> encoder_;
  av::Owned<AVCodecParameters> parameters_ = av::own(avcodec_parameters_alloc());
};

}  // namespace rdv
