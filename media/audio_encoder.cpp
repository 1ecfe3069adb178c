#include "media/audio_encoder.h"

#include <fmt/format.h>

namespace rdv {
namespace {

// The filter would hold all the silence of a longer gap in memory.
constexpr int64_t kLongestFilledSeconds = 60;

}  // namespace

AudioEncoder::AudioEncoder(const AudioCoding& coding) : codec_(av::makeEncoder(coding.encoder)) {
  codec_->sample_fmt = coding.format;
  codec_->sample_rate = coding.rate;
  codec_->time_base = {1, coding.rate};
  codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  av_channel_layout_default(&codec_->ch_layout, coding.channels);
  av::Options options(coding.options);
  av::check(avcodec_open2(codec_.get(), nullptr, options.get()), fmt::format("open the {} encoder", coding.encoder));
}

void AudioEncoder::describe(AVCodecParameters& parameters) const {
  av::check(avcodec_parameters_from_context(&parameters, codec_.get()), "describe the audio");
}

void AudioEncoder::encode(AVFrame& frame, Rational timeBase, const Take& take) {
  if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
    av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
  }
  const AVRational sample{1, frame.sample_rate};
  frame.pts = frame.pts == AV_NOPTS_VALUE ? expected_ : av_rescale_q(frame.pts, av::toAv(timeBase), sample);
  const std::string source = FilterGraph::sourceFor(frame, sample);
  if (source != source_ || av_sat_sub64(frame.pts, expected_) > kLongestFilledSeconds * frame.sample_rate) {
    graph_.emplace(fmt::format("{},aresample={}:async=1:min_hard_comp=0.025,aformat={}:channel_layouts='{}',"
                               "asetnsamples={}:pad=0,abuffersink",
                               source, codec_->sample_rate, av_get_sample_fmt_name(codec_->sample_fmt),
                               av::layoutText(codec_->ch_layout), codec_->frame_size),
                   1, "convert the audio");
    source_ = source;
  }
  expected_ = av_sat_add64(frame.pts, frame.nb_samples);
  graph_->push(&frame);
  drain(take);
}

void AudioEncoder::drain(const Take& take) {
  while (const av::Owned<AVFrame> frame = graph_->pull()) {
    frame->pts = std::max(frame->pts, coded_);
    coded_ = av_sat_add64(frame->pts, frame->nb_samples);
    av::encode(*codec_, frame.get(), *packet_, take);
  }
}

void AudioEncoder::finish(const Take& take) {
  if (graph_) {
    graph_->push(nullptr);
    drain(take);
  }
  av::encode(*codec_, nullptr, *packet_, take);
}

}  // namespace rdv
