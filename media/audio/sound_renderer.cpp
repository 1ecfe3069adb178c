#include "media/audio/sound_renderer.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/time_base.h"

namespace rdv {

SoundRenderer::SoundRenderer(SoundFormat format) : format_(std::move(format)), stride_(format_.stride()) {}

void SoundRenderer::render(const SoundPacket& sound, const Callback& callback) {
  int64_t position = sound.position;
  for (const std::shared_ptr<AVFrame>& frame : sound.frames) {
    const int64_t begin = std::max(position, sound.audibleBegin());
    const int64_t end = std::min(position + frame->nb_samples, sound.audibleEnd());
    if (begin < end)
      renderPart(*frame, static_cast<int>(begin - position), static_cast<int>(end - begin), begin, callback);
    position += frame->nb_samples;
  }
}

void SoundRenderer::renderPart(const AVFrame& frame, int first, int count, int64_t position, const Callback& callback) {
  const bool resamples = frame.sample_rate != format_.rate;
  const bool changed = !resampler_ || frame.format != inputSampleFormat_ || SoundFormat::of(frame) != input_;
  // A change of rate delays samples inside the resampler, so it must be flushed and restarted at a jump of over 1 ms.
  if (changed || (resamples && std::abs(position - nextInput_) > frame.sample_rate / 1000)) {
    finish(callback);
    open(frame);
    nextOutput_ = rescaleNearest(position, {1, frame.sample_rate}, {1, format_.rate});
  }
  if (!resamples) nextOutput_ = position;
  nextInput_ = position + count;

  const auto sampleFormat = static_cast<AVSampleFormat>(frame.format);
  const bool planar = av_sample_fmt_is_planar(sampleFormat) != 0;
  const int channels = frame.ch_layout.nb_channels;
  std::vector<const uint8_t*> planes(frame.extended_data, frame.extended_data + (planar ? channels : 1));
  for (const uint8_t*& plane : planes) plane += first * av_get_bytes_per_sample(sampleFormat) * (planar ? 1 : channels);
  convert(planes.data(), count, callback);
}

void SoundRenderer::open(const AVFrame& frame) {
  input_ = SoundFormat::of(frame);
  inputSampleFormat_ = frame.format;
  const av::Owned<AVFrame> in = input_.makeFrame();
  const av::Owned<AVFrame> out = format_.makeFrame();
  // If the numbers of channels agree, the channels pass through unmixed, whichever speakers the layouts name.
  if (in->ch_layout.nb_channels == out->ch_layout.nb_channels) {
    av::check(av_channel_layout_copy(&in->ch_layout, &out->ch_layout), "convert the sound");
  }
  SwrContext* context = nullptr;
  av::check(swr_alloc_set_opts2(&context, &out->ch_layout, format_.sampleFormat, format_.rate, &in->ch_layout,
                                static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr),
            "convert the sound");
  resampler_.reset(context, [](SwrContext* owned) { swr_free(&owned); });
  av::check(swr_init(context), "convert the sound");
}

void SoundRenderer::convert(const uint8_t** planes, int count, const Callback& callback) {
  const int capacity = av::check(swr_get_out_samples(resampler_.get(), count), "convert the sound") + 1;
  buffer_.resize(capacity * stride_);
  uint8_t* output = buffer_.data();
  const int converted = av::check(swr_convert(resampler_.get(), &output, capacity, planes, count), "convert the sound");
  if (converted > 0) callback({nextOutput_, std::span(buffer_).first(converted * stride_)});
  nextOutput_ += converted;
}

void SoundRenderer::finish(const Callback& callback) {
  if (resampler_ && input_.rate != format_.rate) convert(nullptr, 0, callback);
  resampler_.reset();
}

}  // namespace rdv
