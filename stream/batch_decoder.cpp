#include "stream/batch_decoder.h"

#include <algorithm>
#include <utility>

#include "codec/common/damage.h"
#include "core/error_handling.h"

namespace rdv {

Decoder& BatchDecoder::decoderFor(CodecId codec, const PictureFormat& format) {
  if (decoder_ && codec == codec_ && format == format_) return *decoder_;
  checkpoints_.clear();
  decoder_.reset();  // Two decoders must never hold their memory at once.
  // On a 32-bit machine the codecs' sizes would overflow before they reached a higher limit.
  constexpr uint64_t kAddressable = PTRDIFF_MAX;
  requireMemory(format.bytes(), kAddressable);
  const RuntimeScope scope(options_.runtime);
  decoder_ = options_.makeDecoder(codec, {format, options_.delivery, std::min(options_.maxMemory, kAddressable)});
  codec_ = codec;
  format_ = format;
  return *decoder_;
}

void BatchDecoder::decode(const PacketBatch& batch, Consumer& consumer) {
  if (!options_.makeDecoder || !batch.video) {
    for (const PacketBatch::Entry& entry : batch.entries) deliver(entry, {}, consumer);
    return;
  }
  decoderFor(batch.codec, batch.video->format);
  const RuntimeScope scope(options_.runtime);
  for (size_t next = 0; next < batch.entries.size();) {
    next = needsKey_ ? skipToKey(batch, next, consumer) : decodeFrom(batch, next, consumer);
  }
}

bool BatchDecoder::canSave() const {
  return decoder_ && decoder_->rewinder() != nullptr && decoder_->rewinder()->maxBytes() > format_.bytes();
}

void BatchDecoder::save(const Frame& frame) {
  const RuntimeScope scope(options_.runtime);
  checkpoints_.save(*decoder_->rewinder(), frame.number, frame.digest, format_.bytes());
}

void BatchDecoder::restore(const Checkpoint& checkpoint) {
  const RuntimeScope scope(options_.runtime);
  decoder_->rewinder()->restore(checkpoint);
  onlyRepeats_ = false;
  needsKey_ = false;
}

size_t BatchDecoder::decodeFrom(const PacketBatch& batch, size_t first, Consumer& consumer) {
  const std::vector<PacketBatch::Entry>& entries = batch.entries;
  size_t next = first;
  const auto deliverTrackPackets = [&] {
    while (next < entries.size() && entries[next].track) deliver(entries[next++], {}, consumer);
  };
  deliverTrackPackets();
  bool consuming = false;  // An error of the consumer is not one of the frame.
  try {
    decoder_->decode(batch.packets(first), [&](size_t, const PictureView& picture) {
      consuming = true;
      deliver(entries[next++], picture, consumer);
      deliverTrackPackets();
      consuming = false;
    });
  } catch (Error& error) {
    if (consuming || next == entries.size()) throw;
    const int64_t number = entries[next].frame.number;
    error.atFrame(number);
    if (!options_.skipsDamage || !isBadData(error)) throw;
    losses_.push_back({.cause = error.cause(), .firstFrame = number, .frames = 1});
    needsKey_ = true;
    ++next;
  }
  return next;
}

size_t BatchDecoder::skipToKey(const PacketBatch& batch, size_t first, Consumer& consumer) {
  for (size_t next = first; next < batch.entries.size(); ++next) {
    const PacketBatch::Entry& entry = batch.entries[next];
    if (entry.track) {
      consumer.take(*entry.track);
    } else if (entry.frame.kind == FrameKind::kKey) {
      needsKey_ = false;
      return next;
    } else {
      losses_.back().frames = entry.frame.number + 1 - losses_.back().firstFrame;
    }
  }
  return batch.entries.size();
}

void BatchDecoder::deliver(const PacketBatch::Entry& entry, const PictureView& picture, Consumer& consumer) {
  if (entry.track) return consumer.take(*entry.track);
  onlyRepeats_ = onlyRepeats_ && entry.frame.kind == FrameKind::kRepeat;
  if (!entry.wanted) return;
  Frame frame = entry.frame;
  frame.picture = picture;
  frame.repeat = std::exchange(onlyRepeats_, true);
  consumer.take(frame);
}

}  // namespace rdv
