#include "pipeline/frame_encoder.h"

#include <utility>

namespace rdv {
namespace {

constexpr size_t kHandOverBytes = size_t{2} << 20;

}  // namespace

FrameEncoder::FrameEncoder(const Coding& coding, const Resources& resources, const Input& input)
    : coding_(coding), resources_(resources), expectedFrames_(input.expectedFrames()) {
  prepare(input.firstVideo().format);
}

void FrameEncoder::prepare(const PictureFormat& format) {
  if (encoder_.coder && format == format_) return;
  encoder_.coder.reset();  // so that two never hold memory at once
  encoder_ =
      placeEncoder(*coding_.codec, resources_.device, {format, coding_.effort, resources_.plain}, expectedFrames_);
  format_ = format;
  if (!encoder_.device) resources_.device.kind = DeviceRequest::Kind::kCpu;
}

void FrameEncoder::encode(std::span<Item> items, PacketWriter& writer) {
  while (!items.empty()) items = encodeRun(items, writer);
}

std::span<Item> FrameEncoder::encodeRun(std::span<Item> items, PacketWriter& writer) {
  frames_.clear();
  size_t count = 0;
  for (; count < items.size(); ++count) {
    if (items[count].track) continue;
    const Frame& frame = items[count].frame;
    const bool changed = frame.video != video_;
    if (changed && !frames_.empty()) break;
    if (changed) {
      video_ = frame.video;
      prepare(video_->format);
    }
    const bool key = changed || (coding_.keyInterval && frame.start - lastKey_ >= *coding_.keyInterval);
    if (key) lastKey_ = frame.start;
    frames_.push_back({.picture = frame.picture, .key = key, .changed = items[count].changes});
  }
  size_t next = 0;
  const auto addTracks = [&] {
    for (; next < count; ++next) {
      std::optional<TrackPacket>& track = items[next].track;
      if (!track) break;
      batch_.add(std::move(*track));
    }
  };
  addTracks();
  if (!frames_.empty()) {
    encoder_.coder->encode(frames_, [&](const Packet& packet) {
      batch_.codec = coding_.codec->id;
      batch_.add(items[next++].frame, packet);
      addTracks();
      if (batch_.bytes >= kHandOverBytes) writer.write(batch_);
    });
  }
  writer.write(batch_);
  return items.subspan(count);
}

}  // namespace rdv
