#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "media/audio/sound_format.h"
#include "media/audio/sound_packet.h"

namespace rdv {

// Turns the decoded packets of one track into runs of samples in one format, each at its place. It converts only the
// stretches that are in another format.
class SoundRenderer {
 public:
  using Callback = std::function<void(const SampleRun&)>;

  explicit SoundRenderer(SoundFormat format);

  // Gives the samples that are not hidden.
  void render(const SoundPacket& sound, const Callback& callback);
  void finish(const Callback& callback);

 private:
  void renderPart(const AVFrame& frame, int first, int count, int64_t position, const Callback& callback);
  void open(const AVFrame& frame);
  void convert(const uint8_t** planes, int count, const Callback& callback);

  SoundFormat format_;
  size_t stride_;
  SoundFormat input_;
  int inputSampleFormat_ = AV_SAMPLE_FMT_NONE;  // which may be planar
  std::shared_ptr<SwrContext> resampler_;
  int64_t nextInput_ = 0;  // positions, each at its own rate
  int64_t nextOutput_ = 0;
  std::vector<uint8_t> buffer_;
};

}  // namespace rdv
