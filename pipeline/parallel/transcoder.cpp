#include "pipeline/parallel/transcoder.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "codec/common/damage.h"
#include "stream/changed_tiles.h"
#include "stream/observer.h"

namespace rdv {

DecoderFactory cpuDecoders(bool scalar) {
  return [scalar](CodecId codec, DecoderSettings settings) {
    settings.scalar = scalar;
    return makeCpuDecoder(codec, settings);
  };
}

TranscodeTarget TranscodeTarget::temporary(bool scalar) {
  constexpr Nanoseconds kHour = Nanoseconds{3600} * 1'000'000'000;  // Nobody seeks in these packets.
  return {CodecId::kScreen, {.effort = Effort::kFast, .scalar = scalar, .seekTime = kHour}};
}

EncoderSettings TranscodeTarget::settingsFor(const PictureFormat& format) const {
  EncoderSettings forFormat = settings;
  forFormat.format = format;
  return forFormat;
}

Transcoder::Transcoder(const DecoderFactory& makeDecoder, const std::optional<TranscodeTarget>& target,
                       uint64_t maxMemory, const Runtime& runtime)
    : target_(target),
      decoder_({.delivery = target ? Delivery::kHost : Delivery::kNowhere,
                .maxMemory = maxMemory,
                .makeDecoder =
                    [makeDecoder, target](CodecId codec, DecoderSettings settings) {
                      const uint64_t encoderBytes = target ? target->encoderBytes(settings.format) : 0;
                      requireMemory(encoderBytes, settings.maxMemory);
                      settings.maxMemory -= encoderBytes;
                      return makeDecoder(codec, settings);
                    },
                .runtime = runtime}) {}

PacketBatch Transcoder::transcode(const PacketBatch& batch, bool startsGroup, size_t maxBytes) {
  if (startsGroup) tileDigests_.clear();
  PacketBatch result;
  Observer observer(nullptr, [&](const Frame& frame) {
    if (target_) encodeFrame(frame, result);
    if (result.data.size() > maxBytes) throw std::length_error("the transcoded packets are too large to hold");
  });
  decoder_.decode(batch, observer);
  return result;
}

void Transcoder::encode(std::span<const InputFrame> frames, const PacketSink& sink) {
  const RuntimeScope scope(decoder_.options().runtime);
  encoder_->encode(frames, sink);
}

void Transcoder::encodeFrame(const Frame& frame, PacketBatch& result) {
  if (frame.repeat) {
    result.add(frame, {FrameKind::kRepeat, frame.digest, {}});
    return;
  }
  if (!encoder_ || frame.video->format != format_) {
    format_ = frame.video->format;
    encoder_.reset();  // Two encoders must never hold their memory at once.
    encoder_ = target_->makeEncoder(format_);
    tileDigests_.clear();
  }
  const std::span<const uint64_t> digests = decoder_.tileDigests();
  const std::vector<Region> changed = changedRegions(format_, tileDigests_, digests);
  encode(std::array{InputFrame{.picture = frame.picture, .key = tileDigests_.empty(), .changed = changed}},
         [&](const Packet& packet) { result.add(frame, packet); });
  tileDigests_.assign(digests.begin(), digests.end());
}

}  // namespace rdv
