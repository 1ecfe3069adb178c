#include "media/audio/flac_encoder.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "media/ffmpeg/av.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

constexpr int64_t kMaxFilledGapSeconds = 60;

}  // namespace

class FlacEncoder::State {
 public:
  State(int rate, int channels) : channels_(channels) {
    codec_->sample_fmt = AV_SAMPLE_FMT_S16;
    codec_->sample_rate = rate;
    codec_->time_base = {1, rate};
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_channel_layout_default(&codec_->ch_layout, channels);
    av::check(avcodec_open2(codec_.get(), nullptr, nullptr), "open the flac encoder");
  }

  [[nodiscard]] Track track() const {
    const av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
    av::check(avcodec_parameters_from_context(parameters.get(), codec_.get()), "describe the audio");
    return toTrack(*parameters, av::fromAv(codec_->time_base));
  }

  void add(int64_t time, std::span<const int16_t> samples) {
    if (!start_) start_ = time;
    int64_t gap = time - *start_ - pendingSamples();
    if (gap > kMaxFilledGapSeconds * codec_->sample_rate) {
      // Only the last frame of a FLAC stream may be short, so the frame before the gap is padded with silence.
      if (!pending_.empty()) pending_.resize(codec_->frame_size * channels_);
      encodeWholeFrames();
      start_ = time;
      gap = 0;
    }
    if (gap > 0) pending_.resize(pending_.size() + gap * channels_);
    if (gap < 0) samples = samples.subspan(std::min<size_t>(-gap * channels_, samples.size()));
    pending_.insert(pending_.end(), samples.begin(), samples.end());
    encodeWholeFrames();
  }

  void finish() {
    if (!pending_.empty()) encodeFrame(std::exchange(pending_, {}));
    send(nullptr);
  }

  std::vector<TrackPacket> packets;  // encoded, but not yet returned to the caller

 private:
  [[nodiscard]] int64_t pendingSamples() const { return std::ssize(pending_) / channels_; }

  void encodeWholeFrames() {
    const size_t values = codec_->frame_size * channels_;
    std::span<const int16_t> rest = pending_;
    for (; rest.size() >= values; rest = rest.subspan(values)) encodeFrame(rest.first(values));
    pending_.erase(pending_.begin(), pending_.end() - std::ssize(rest));
  }

  void encodeFrame(std::span<const int16_t> samples) {
    const av::Owned<AVFrame> frame = av::makeAudioFrame(AV_SAMPLE_FMT_S16, codec_->sample_rate, channels_);
    frame->nb_samples = static_cast<int>(samples.size()) / channels_;
    frame->pts = *start_;
    *start_ += frame->nb_samples;
    av::check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
    std::memcpy(frame->data[0], samples.data(), samples.size_bytes());
    send(frame.get());
  }

  void send(const AVFrame* frame) {
    av::encode(*codec_, frame, *packet_, [this](const AVPacket& packet) {
      // The encoder's last packet has no samples. It only carries an updated header, for muxers that can seek back.
      if (packet.size > 0) packets.push_back(toTrackPacket(packet, 0));
    });
  }

  int channels_;
  av::Owned<AVCodecContext> codec_ = av::makeEncoder("flac");
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  std::vector<int16_t> pending_;  // holds less than one frame between calls
  std::optional<int64_t> start_;  // the time of the first pending sample
};

FlacEncoder::FlacEncoder(int rate, int channels) : state_(std::make_unique<State>(rate, channels)) {}
FlacEncoder::~FlacEncoder() = default;

Track FlacEncoder::track() const { return state_->track(); }

std::vector<TrackPacket> FlacEncoder::encode(int64_t time, std::span<const int16_t> samples) {
  state_->add(time, samples);
  return std::exchange(state_->packets, {});
}

std::vector<TrackPacket> FlacEncoder::finish() {
  state_->finish();
  return std::exchange(state_->packets, {});
}

}  // namespace rdv
