#include "media/audio/tempo.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "media/audio/audio_decoder.h"
#include "media/ffmpeg/filter_graph.h"

namespace rdv {
namespace {

constexpr const char* kAction = "change the speed of the audio";

av::Owned<AVFrame> emptyFrame() { return av::makeAudioFrame(AV_SAMPLE_FMT_FLT, kSoundRate, kSoundChannels); }

std::string filterChainFor(double speed) {
  std::string text = FilterGraph::bufferSourceFor(*emptyFrame(), {1, kSoundRate});
  // One atempo filter works well from half to twice the speed, so two share a larger factor.
  const int stages = speed < 0.5 || speed > 2 ? 2 : 1;
  for (int i = 0; i < stages; ++i) text += fmt::format(",atempo={}", std::pow(speed, 1.0 / stages));
  return text + ",abuffersink";
}

}  // namespace

Tempo::Tempo(double speed)
    : graph_(speed == 1 ? nullptr : std::make_unique<FilterGraph>(filterChainFor(speed), 1, kAction)) {}
Tempo::~Tempo() = default;

std::vector<float> Tempo::stretch(std::span<const float> values) {
  if (!graph_) return {values.begin(), values.end()};
  av::Owned<AVFrame> frame = emptyFrame();
  frame->nb_samples = static_cast<int>(values.size() / kSoundChannels);
  frame->pts = samples_;
  samples_ += frame->nb_samples;
  av::check(av_frame_get_buffer(frame.get(), 0), kAction);
  std::memcpy(frame->data[0], values.data(), values.size_bytes());
  graph_->push(frame.get());
  std::vector<float> result;
  while ((frame = graph_->pull())) {
    const auto* first = reinterpret_cast<const float*>(frame->data[0]);
    result.insert(result.end(), first, first + frame->nb_samples * kSoundChannels);
  }
  return result;
}

}  // namespace rdv
