#include "pipeline/frame_encoder.h"

#include <utility>

namespace rdv {
namespace {

constexpr size_t kHandOverBytes = size_t{2} << 20;
constexpr Nanoseconds kLongestGroup = Nanoseconds{600} * 1'000'000'000;

}  // namespace

FrameEncoder::FrameEncoder(const EncoderOptions& coding, const RuntimeOptions& resources, const PictureFormat& first,
                           std::optional<double> frames)
    : coding_(coding), resources_(resources), expectedFrames_(frames) {
  prepare(first);
}

void FrameEncoder::prepare(const PictureFormat& format) {
  if (encoder_.coder && format == format_) return;
  requireEncodable(format);
  encoder_.coder.reset();  // so that two never hold memory at once
  encoder_ =
      placeEncoder(*coding_.codec, resources_.device, {format, coding_.effort, resources_.scalar}, expectedFrames_);
  format_ = format;
  if (!encoder_.device) resources_.device.kind = DeviceRequest::Kind::kCpu;
}

void FrameEncoder::encode(std::span<Item> items, const Deliver& deliver) {
  while (!items.empty()) items = encodeRun(items, deliver);
}

bool FrameEncoder::isOverdue(const Item& item) const {
  return !coding_.keyInterval && !item.unchanged() && item.frame.start - lastCodedKey_ >= kLongestGroup;
}

// An overdue frame comes alone. Only the codec can tell whether it has changed, and if so it is coded again as a key.
void FrameEncoder::encodeFrames(bool overdue, const PacketSink& sink) {
  if (overdue && !frames_.front().key) {
    bool changed = false;
    encoder_.coder->encode(frames_, [&](const Packet& packet) {
      changed = packet.kind == FrameKind::kDelta;
      if (!changed) sink(packet);
    });
    if (!changed) return;
    frames_.front().key = true;
  }
  encoder_.coder->encode(frames_, sink);
}

std::span<Item> FrameEncoder::encodeRun(std::span<Item> items, const Deliver& deliver) {
  frames_.clear();
  size_t count = 0;
  bool anyFrame = false;
  bool overdue = false;
  for (; count < items.size() && !overdue; ++count) {
    if (items[count].track) continue;
    Item& item = items[count];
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
    item.key = item.key || changed || (coding_.keyInterval && frame.start - lastKey_ >= *coding_.keyInterval);
    if (item.key) lastKey_ = frame.start;
    if (item.needsCodec()) frames_.push_back({frame.picture, item.memory, item.key, item.changes});
  }
  size_t next = 0;
  batch_.codec = coding_.codec->id;
  // A known repeat needs no codec, whose threads would wake for nothing.
  const auto addUncoded = [&] {
    for (; next < count; ++next) {
      Item& item = items[next];
      if (item.needsCodec()) break;
      item.track ? batch_.add(std::move(*item.track)) : batch_.add(item.frame, {FrameKind::kRepeat, digest_, {}});
    }
  };
  addUncoded();
  if (!frames_.empty()) {
    encodeFrames(overdue, [&](const Packet& packet) {
      digest_ = packet.digest;
      if (packet.kind == FrameKind::kKey) lastCodedKey_ = items[next].frame.start;
      batch_.add(items[next++].frame, packet);
      addUncoded();
      if (batch_.bytes >= kHandOverBytes) deliver(batch_);
    });
  }
  deliver(batch_);
  return items.subspan(count);
}

}  // namespace rdv
