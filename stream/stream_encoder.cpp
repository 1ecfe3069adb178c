// The encoder divides its items into runs, and gives each run to the codec in one call. A frame becomes a key frame if
// the caller asks for one, if the description changes, or if the interval in the options has passed. Without such an
// interval, a frame is "overdue" ten minutes after the last key frame, and becomes one only if its pixels have changed.
// A screen that stands still therefore costs only repeats.
//
// A serial codec's own key frames do not restart those ten minutes. The forced ones can then be found without running
// that codec, so the frames between them can be encoded side by side and still give the same packets.

#include "stream/stream_encoder.h"

#include <utility>

namespace rdv {
namespace {

// A long run is handed over in pieces of this size, so that writing overlaps encoding.
constexpr size_t kHandOverBytes = size_t{2} << 20;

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
  encoder_ =
      makeEncoder_(options_.codec->id, {.format = format, .effort = options_.effort, .seekTime = options_.seekTime});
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
  return !options_.keyInterval && !item.unchanged() && item.frame.start - intervalStart_ >= kDefaultKeyInterval;
}

// An overdue frame is alone in its run. Only the codec can tell whether it has changed, so it is coded as usual first.
// If that gives a delta, the packet is dropped and the frame is coded again as a key frame. So is a serial
// codec's own key frame, which must count as forced.
void StreamEncoder::encodeFrames(bool overdue, const PacketSink& sink) {
  if (overdue && !frames_.front().key) {
    bool changed = false;
    encoder_->encode(frames_, [&](const Packet& packet) {
      changed = packet.kind == FrameKind::kDelta || (packet.kind == FrameKind::kKey && isSerial(options_.codec->id));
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
    // A new description or an overdue frame starts a new run. The codec may make a key frame of its own among the
    // frames before, and the frame is then no longer overdue.
    if (std::exchange(anyFrame, true) && (changed || isOverdue(item))) break;
    overdue = isOverdue(item);
    if (changed) {
      video_ = frame.video;
      prepare(video_->format);
    }
    item.key =
        item.key || changed || (options_.keyInterval && frame.start - lastRequestedKey_ >= *options_.keyInterval);
    if (item.key) lastRequestedKey_ = frame.start;
    if (item.needsCodec()) frames_.push_back({frame.picture, item.memory, item.key, item.changes, item.hurried});
  }
  size_t next = 0;
  batch_.codec = options_.codec->id;
  // Adds the track packets and the known repeats up to the next coded frame. Such repeats bypass the codec, whose
  // threads would wake for nothing.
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
    auto input = frames_.cbegin();
    encodeFrames(overdue, [&](const Packet& packet) {
      const bool forced = (input++)->key;
      lastDigest_ = packet.digest;
      if (isSerial(options_.codec->id) ? forced : packet.kind == FrameKind::kKey)
        intervalStart_ = items[next].frame.start;
      batch_.add(items[next++].frame, packet).forced = forced;
      addUncoded();
      if (batch_.bytes >= kHandOverBytes) handOver(sink);
    });
  }
  handOver(sink);
  return items.subspan(count);
}

}  // namespace rdv
