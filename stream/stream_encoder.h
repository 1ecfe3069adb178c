#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "codec/registry.h"
#include "core/runtime/runtime.h"
#include "stream/packet_batch.h"

namespace rdv {

// One input of a StreamEncoder. It is either a track's packet, or a frame whose picture lasts as long as the item does.
struct StreamItem {
  Frame frame;
  std::shared_ptr<const Picture> pooled;  // It owns the frame's picture, unless the frame's source does.
  Changes changes;                        // since the frame before
  std::optional<TrackPacket> track;       // If it is set, the other fields mean nothing.
  Memory memory = Memory::kHost;          // where the picture lies
  bool key = false;                       // The frame must become a key frame.
  bool hurried = false;                   // See InputFrame::hurried.

  [[nodiscard]] bool unchanged() const { return changes && changes->empty(); }
  [[nodiscard]] bool needsCodec() const { return !track && (key || !unchanged()); }
  [[nodiscard]] bool hasNewPicture() const { return !track && !unchanged(); }
};

inline constexpr Nanoseconds kDefaultKeyInterval = Nanoseconds{600} * 1'000'000'000;

struct EncoderOptions {
  const CodecEntry* codec = &codecs().front();
  Effort effort = Effort::kDefault;
  // Without it, a picture that changes gets a key frame at least every ten minutes, which bounds what damage can cost.
  std::optional<Nanoseconds> keyInterval;
  std::optional<Nanoseconds> seekTime;  // See EncoderSettings::seekTime.
};

using EncoderFactory = std::function<std::unique_ptr<Encoder>(CodecId codec, const EncoderSettings& settings)>;

// Turns frames into packets for a StreamWriter. It decides where key frames go, makes a new encoder for each new
// picture format, and passes track packets through in their places. rdvenc, rdvrec and librdv all encode through it:
//
//   StreamWriter writer(sink, metadata);
//   StreamEncoder encoder(options, format);
//   encoder.encode(items, [&](PacketBatch& batch) { writer.write(batch); });
//   writer.finish();
//
// The packets do not depend on how the items are divided among calls, on the number of threads or on the device.
class StreamEncoder {
 public:
  // Receives coded frames and track packets. It may take the batch's contents.
  using BatchSink = std::function<void(PacketBatch& batch)>;

  // Makes the encoder for the first frame's format at once, so that a failure shows before any output is made.
  StreamEncoder(const EncoderOptions& options, const PictureFormat& first, EncoderFactory makeEncoder = makeCpuEncoder,
                const Runtime& runtime = currentRuntime());

  // Returns how many frames a call needs to reach full speed.
  [[nodiscard]] size_t batchFrames() const { return encoder_->batchFrames(); }
  // Encodes the items. All of them have reached the sink when this returns.
  void encode(std::span<StreamItem> items, const BatchSink& sink);

 private:
  void prepare(const PictureFormat& format);
  // Encodes the items up to the next change of description or the next overdue frame, and returns the rest.
  std::span<StreamItem> encodeRun(std::span<StreamItem> items, const BatchSink& sink);
  // Returns whether the default interval between key frames has run out at this frame.
  [[nodiscard]] bool isOverdue(const StreamItem& item) const;
  void encodeFrames(bool overdue, const PacketSink& sink);
  void handOver(const BatchSink& sink);

  EncoderOptions options_;
  EncoderFactory makeEncoder_;
  Runtime runtime_;
  std::unique_ptr<Encoder> encoder_;
  PictureFormat format_;  // the format that `encoder_` was made for
  std::shared_ptr<const VideoDescription> video_;
  Nanoseconds lastRequestedKey_ = 0;  // the start of the last frame that was forced to be a key frame
  Nanoseconds intervalStart_ = 0;     // the key frame from which the default interval counts, known only after a run
  uint64_t lastDigest_ = 0;           // the digest that a repeat takes over
  std::vector<InputFrame> frames_;
  PacketBatch batch_;
};

}  // namespace rdv
