#include "media/audio/sound_encoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/track/side_data_names.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

// PCM encoders take frames of any size, and get this one.
constexpr int kPcmFrameSamples = 4096;
// A longer gap comes from a corrupt timestamp, and its silence would fill the disk.
constexpr int64_t kMaxGapSeconds = int64_t{24} * 3600;

}  // namespace

SoundEncoder::SoundEncoder(const SoundCoding& coding, std::optional<int64_t> start)
    : format_(coding.format), stride_(format_.stride()), codec_(av::makeEncoder(coding.encoder)), end_(start) {
  const bool planar = coding.encoder == "aac" || coding.encoder.ends_with("_planar");
  codec_->sample_fmt = planar ? av_get_planar_sample_fmt(format_.sampleFormat) : format_.sampleFormat;
  codec_->sample_rate = format_.rate;
  codec_->time_base = {1, format_.rate};
  codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  av::check(av_channel_layout_copy(&codec_->ch_layout, &format_.makeFrame()->ch_layout), "describe the sound");
  av::Options options(coding.options);
  av::check(avcodec_open2(codec_.get(), nullptr, options.get()), fmt::format("open the {} encoder", coding.encoder));
  frameBytes_ = stride_ * (codec_->frame_size > 0 ? codec_->frame_size : kPcmFrameSamples);
  const av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
  av::check(avcodec_parameters_from_context(parameters.get(), codec_.get()), "describe the sound");
  track_ = toTrack(*parameters, {1, format_.rate});
}

void SoundEncoder::write(SampleRun run, const PacketCallback& callback) {
  if (!end_) end_ = run.position;
  if (run.position - *end_ > kMaxGapSeconds * format_.rate) {
    throw Error(ErrorKind::kFailed, "the sound pauses for over 24 hours, which is too long to fill with silence");
  }
  if (run.position > *end_) {
    const std::vector<uint8_t> silence(frameBytes_, format_.silence());
    while (run.position > *end_) {
      append(std::span(silence).first(std::min<size_t>(frameBytes_, (run.position - *end_) * stride_)), callback);
    }
  }
  const int64_t overlap = std::min(*end_ - run.position, static_cast<int64_t>(run.bytes.size() / stride_));
  dropped_ += overlap;
  append(run.bytes.subspan(overlap * stride_), callback);
}

void SoundEncoder::append(std::span<const uint8_t> bytes, const PacketCallback& callback) {
  while (!bytes.empty()) {
    const std::span<const uint8_t> piece = bytes.first(std::min(bytes.size(), frameBytes_ - pending_.size()));
    pending_.insert(pending_.end(), piece.begin(), piece.end());
    *end_ += static_cast<int64_t>(piece.size() / stride_);
    bytes = bytes.subspan(piece.size());
    if (pending_.size() == frameBytes_) encodePending(callback);
  }
}

void SoundEncoder::encodePending(const PacketCallback& callback) {
  const av::Owned<AVFrame> frame = format_.makeFrame();
  frame->format = codec_->sample_fmt;
  frame->nb_samples = static_cast<int>(pending_.size() / stride_);
  frame->pts = *end_ - frame->nb_samples;
  av::check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
  if (av_sample_fmt_is_planar(codec_->sample_fmt) == 0) {
    std::ranges::copy(pending_, frame->data[0]);
  } else {
    const size_t bytes = av_get_bytes_per_sample(codec_->sample_fmt);
    const size_t channels = stride_ / bytes;
    for (size_t i = 0; i < pending_.size() / bytes; ++i) {
      std::memcpy(frame->extended_data[i % channels] + i / channels * bytes, &pending_[i * bytes], bytes);
    }
  }
  pending_.clear();
  encode(frame.get(), callback);
}

void SoundEncoder::encode(const AVFrame* frame, const PacketCallback& callback) {
  av::encode(*codec_, frame, *packet_, [&](const AVPacket& packet) {
    if (packet.size > 0) return callback(toTrackPacket(packet, 0));
    headerUpdate_ = toTrackPacket(packet, 0);
  });
}

void SoundEncoder::finish(const PacketCallback& callback) {
  if (!pending_.empty()) encodePending(callback);
  encode(nullptr, callback);
}

}  // namespace rdv
