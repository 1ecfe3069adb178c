#include "media/tempo.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "media/audio_decoder.h"
#include "media/av.h"

namespace rdv {
namespace {

constexpr const char* kAction = "change the speed of the audio";

}  // namespace

class Tempo::Graph {
 public:
  explicit Graph(double speed) {
    graph_->nb_threads = 1;
    source_ = append("abuffer", fmt::format("sample_rate={}:sample_fmt=flt:channel_layout=stereo", kSoundRate));
    // One such filter is good from half to twice the speed.
    const int stages = speed < 0.5 || speed > 2 ? 2 : 1;
    for (int i = 0; i < stages; ++i) append("atempo", fmt::format("{}", std::pow(speed, 1.0 / stages)));
    append("abuffersink", "");
    av::check(avfilter_graph_config(graph_.get(), nullptr), kAction);
  }

  std::vector<float> stretch(std::span<const float> values) {
    const av::Owned<AVFrame> frame = av::makeSoundFrame(AV_SAMPLE_FMT_FLT, kSoundRate, kSoundChannels);
    frame->nb_samples = static_cast<int>(values.size() / kSoundChannels);
    frame->pts = samples_;
    samples_ += frame->nb_samples;
    av::check(av_frame_get_buffer(frame.get(), 0), kAction);
    std::memcpy(frame->data[0], values.data(), values.size_bytes());
    av::check(av_buffersrc_add_frame(source_, frame.get()), kAction);
    std::vector<float> result;
    for (; av_buffersink_get_frame(last_, frame.get()) >= 0; av_frame_unref(frame.get())) {
      const auto* first = reinterpret_cast<const float*>(frame->data[0]);
      result.insert(result.end(), first, first + frame->nb_samples * kSoundChannels);
    }
    return result;
  }

 private:
  AVFilterContext* append(const char* name, const std::string& arguments) {
    const AVFilter* kind = avfilter_get_by_name(name);
    av::check(kind == nullptr ? AVERROR_FILTER_NOT_FOUND : 0, kAction);
    AVFilterContext* filter = nullptr;
    av::check(avfilter_graph_create_filter(&filter, kind, nullptr, arguments.c_str(), nullptr, graph_.get()), kAction);
    if (last_ != nullptr) av::check(avfilter_link(last_, 0, filter, 0), kAction);
    return last_ = filter;
  }

  std::unique_ptr<AVFilterGraph, void (*)(AVFilterGraph*)> graph_{
      av::allocated(avfilter_graph_alloc()), [](AVFilterGraph* graph) { avfilter_graph_free(&graph); }};
  AVFilterContext* source_ = nullptr;
  AVFilterContext* last_ = nullptr;
  int64_t samples_ = 0;
};

Tempo::Tempo(double speed) : graph_(speed == 1 ? nullptr : std::make_unique<Graph>(speed)) {}
Tempo::~Tempo() = default;

std::vector<float> Tempo::stretch(std::span<const float> values) {
  return graph_ ? graph_->stretch(values) : std::vector(values.begin(), values.end());
}

}  // namespace rdv
