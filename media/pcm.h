#pragma once

#include <functional>

#include "media/av.h"

namespace rdv {

// Decodes audio into PCM of the decoder's own precision, for a container that refuses its codec.
class PcmConverter {
 public:
  PcmConverter(const AVCodecParameters& audio, Rational timeBase);

  [[nodiscard]] const AVCodecParameters& parameters() const { return *parameters_; }
  // A null packet ends the stream. Results keep the time base. Returns false if some audio could not be converted.
  bool convert(const AVPacket* packet, const std::function<void(AVPacket&)>& take);

 private:
  av::Owned<AVPacket> interleave(const AVFrame& frame);

  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVCodecParameters> parameters_ = av::own(avcodec_parameters_alloc());
};

}  // namespace rdv
