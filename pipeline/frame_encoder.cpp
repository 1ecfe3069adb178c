#include "pipeline/frame_encoder.h"

#include <utility>

namespace rdv {
namespace {

constexpr size_t kHandOverBytes = size_t{2} << 20;

}  // namespace

FrameEncoder::FrameEncoder(const Coding& coding, const Resources& resources, const PictureFormat& first,
                           std::optional<double> frames)
    : coding_(coding), resources_(resources), expectedFrames_(frames) {
  prepare(first);
}

void FrameEncoder::prepare(const PictureFormat& format) {
  if (encoder_.coder && format == format_) return;
  encoder_.coder.reset();  // so that two never hold memory at once
  encoder_ =
      placeEncoder(*coding_.codec, resources_.device, {format, coding_.effort, resources_.plain}, expectedFrames_);
  format_ = format;
  if (!encoder_.device) resources_.device.kind = DeviceRequest::Kind::kCpu;
}

void FrameEncoder::encode(std::span<Item> items, const Deliver& deliver) {
  while (!items.empty()) items = encodeRun(items, deliver);
}

std::span<Item> FrameEncoder::encodeRun(std::span<Item> items, const Deliver& deliver) {
  frames_.clear();
  size_t count = 0;
  bool anyFrame = false;
  for (; count < items.size(); ++count) {
    if (items[count].track) continue;
    Item& item = items[count];
    const Frame& frame = item.frame;
    const bool changed = frame.video != video_;
    if (std::exchange(anyFrame, true) && changed) break;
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
    encoder_.coder->encode(frames_, [&](const Packet& packet) {
      digest_ = packet.digest;
      batch_.add(items[next++].frame, packet);
      addUncoded();
      if (batch_.bytes >= kHandOverBytes) deliver(batch_);
    });
  }
  deliver(batch_);
  return items.subspan(count);
}

}  // namespace rdv
