#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "media/audio/sound_format.h"
#include "media/audio/sound_packet.h"

// The stage between SoundTimeline and the consumers of samples, which are the encoder, the mixer and the digests.
namespace rdv {

// Turns the decoded packets of one track into positioned runs of samples in one format. A track may change its format
// midway. Only the stretches that differ from the output format are resampled or remixed, and the rest stays exact.
class SoundRenderer {
 public:
  using Callback = std::function<void(const SampleRun&)>;

  explicit SoundRenderer(SoundFormat format);

  // Emits the samples of the packet that are not hidden.
  void render(const SoundPacket& sound, const Callback& callback);
  // Emits the samples that the resampler still holds.
  void finish(const Callback& callback);

 private:
  void renderPart(const AVFrame& frame, int first, int count, int64_t position, const Callback& callback);
  void open(const AVFrame& frame);
  void convert(const uint8_t** planes, int count, const Callback& callback);

  SoundFormat format_;
  size_t stride_;
  SoundFormat input_;
  int inputSampleFormat_ = AV_SAMPLE_FMT_NONE;  // may be planar, unlike that of `input_`
  std::shared_ptr<SwrContext> resampler_;
  int64_t nextInput_ = 0;   // the expected position of the next input, at the input's rate
  int64_t nextOutput_ = 0;  // the position of the next output, at the output's rate
  std::vector<uint8_t> buffer_;
};

}  // namespace rdv
