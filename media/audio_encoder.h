#pragma once

#include <functional>
#include <optional>
#include <string>

#include "media/filter_graph.h"

namespace rdv {

struct AudioCoding {
  std::string encoder;
  AVSampleFormat format = AV_SAMPLE_FMT_NONE;
  int rate = 0;
  int channels = 0;
  Tags options;
};

// One of FFmpeg's encoders, fed with sound of any form. It follows the frames' timestamps: a gap becomes silence, and
// an overlap is cut.
class AudioEncoder {
 public:
  using Take = std::function<void(AVPacket&)>;

  explicit AudioEncoder(const AudioCoding& coding);
  void describe(AVCodecParameters& parameters) const;
  // Of the packets.
  [[nodiscard]] Rational timeBase() const { return av::fromAv(codec_->time_base); }
  // A frame without a timestamp follows the one before.
  void encode(AVFrame& frame, Rational timeBase, const Take& take);
  void finish(const Take& take);

 private:
  void drain(const Take& take);

  av::Owned<AVCodecContext> codec_;
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  std::optional<FilterGraph> graph_;
  std::string source_;         // of the graph
  int64_t expected_ = 0;       // the next frame's time, in its own samples
  int64_t coded_ = INT64_MIN;  // the end of all that the encoder has been given
};

}  // namespace rdv
