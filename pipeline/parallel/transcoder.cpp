#include "pipeline/parallel/transcoder.h"

#include <array>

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

// The figures were measured with desk work and film, from 360p to 2160p.
uint64_t TranscodeTarget::encoderBytes(const PictureFormat& format) const {
  const uint64_t pictureBytes = format.bytes();
  if (!isSerial(codec)) return 8 * pictureBytes;
  const uint64_t tableBytes = settings.effort == Effort::kMax ? 400 << 20 : 100 << 20;
  return tableBytes + 24 * pictureBytes;
}

std::unique_ptr<Encoder> TranscodeTarget::makeEncoder(const PictureFormat& format) const {
  EncoderSettings forFormat = settings;
  forFormat.format = format;
  return makeCpuEncoder(codec, forFormat);
}

Transcoder::Transcoder(const DecoderFactory& makeDecoder, std::optional<TranscodeTarget> target, uint64_t maxMemory,
                       const Runtime& runtime)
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

PacketBatch Transcoder::transcode(const PacketBatch& batch, bool startsGroup) {
  if (startsGroup) tileDigests_.clear();
  PacketBatch result;
  Observer observer(nullptr, [&](const Frame& frame) {
    if (target_) encodeFrame(frame, result);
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
