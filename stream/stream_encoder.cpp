#include "stream/stream_encoder.h"

#include <utility>

namespace rdv {
namespace {

// A long run is handed over in pieces of this size, so that writing overlaps encoding.
constexpr size_t kHandOverBytes = size_t{2} << 20;
constexpr Nanoseconds kDefaultKeyInterval = Nanoseconds{600} * 1'000'000'000;

}  // namespace

StreamEncoder::StreamEncoder(const EncoderOptions& options, const PictureFormat& first, EncoderFactory makeEncoder,
                             const Runtime& runtime)
    : options_(options), makeEncoder_(std::move(makeEncoder)), runtime_(runtime) {
  const RuntimeScope scope(runtime_);
  prepare(first);
}

void StreamEncoder::prepare(const PictureFormat& format) {
  if (encoder_ && format == format_) return;
  requireEncodable(format);
  encoder_.reset();  // Two encoders must never hold their memory at once.
  encoder_ = makeEncoder_(options_.codec->id, {format, options_.effort});
  format_ = format;
}

void StreamEncoder::encode(std::span<StreamItem> items, const BatchSink& sink) {
  const RuntimeScope scope(runtime_);
  while (!items.empty()) items = encodeRun(items, sink);
}

void StreamEncoder::handOver(const BatchSink& sink) {
  sink(batch_);
  batch_.clear();
  batch_.codec = options_.codec->id;  // The sink may have swapped the batch for another.
}

bool StreamEncoder::isOverdue(const StreamItem& item) const {
  return !options_.keyInterval && !item.unchanged() && item.frame.start - lastCodedKey_ >= kDefaultKeyInterval;
}

// An overdue frame comes alone. Only the codec can tell whether it has changed, and if so it is coded again as a key.
void StreamEncoder::encodeFrames(bool overdue, const PacketSink& sink) {
  if (overdue && !frames_.front().key) {
    bool changed = false;
    encoder_->encode(frames_, [&](const Packet& packet) {
      changed = packet.kind == FrameKind::kDelta;
      if (!changed) sink(packet);
    });
    if (!changed) return;
    frames_.front().key = true;
  }
  encoder_->encode(frames_, sink);
}

std::span<StreamItem> StreamEncoder::encodeRun(std::span<StreamItem> items, const BatchSink& sink) {
  frames_.clear();
  size_t count = 0;
  bool anyFrame = false;
  bool overdue = false;
  for (; count < items.size() && !overdue; ++count) {
    if (items[count].track) continue;
    StreamItem& item = items[count];
    const Frame& frame = item.frame;
    const bool changed = frame.video != video_;
    // The codec may make a key frame by itself, so the frames before are coded first.
    if (std::exchange(anyFrame, true) && (changed || isOverdue(item))) break;
    overdue = isOverdue(item);
    if (jumps_.jumpsAt(frame)) item.key = true;
    if (changed) {
      video_ = frame.video;
      prepare(video_->format);
    }
    item.key =
        item.key || changed || (options_.keyInterval && frame.start - lastRequestedKey_ >= *options_.keyInterval);
    if (item.key) lastRequestedKey_ = frame.start;
    if (item.needsCodec()) frames_.push_back({frame.picture, item.memory, item.key, item.changes});
  }
  size_t next = 0;
  batch_.codec = options_.codec->id;
  // A known repeat needs no codec, whose threads would wake for nothing.
  const auto addUncoded = [&] {
    for (; next < count; ++next) {
      StreamItem& item = items[next];
      if (item.needsCodec()) break;
      if (item.track) {
        batch_.add(std::move(*item.track));
      } else {
        batch_.add(item.frame, {FrameKind::kRepeat, lastDigest_, {}});
      }
    }
  };
  addUncoded();
  if (!frames_.empty()) {
    encodeFrames(overdue, [&](const Packet& packet) {
      lastDigest_ = packet.digest;
      if (packet.kind == FrameKind::kKey) lastCodedKey_ = items[next].frame.start;
      batch_.add(items[next++].frame, packet);
      addUncoded();
      if (batch_.bytes >= kHandOverBytes) handOver(sink);
    });
  }
  handOver(sink);
  return items.subspan(count);
}

}  // namespace rdv
