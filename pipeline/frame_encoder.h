#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/context.h"
#include "pipeline/packet_batch.h"
#include "pipeline/read/read_ahead.h"
#include "pipeline/wall_clock.h"

namespace rdv {

struct EncoderOptions {
  const CodecEntry* codec = &codecs().front();
  Effort effort = Effort::kDefault;
  // Without it, a picture that changes gets a key frame at least every ten minutes, which bounds what damage can cost.
  std::optional<Nanoseconds> keyInterval;
};

// Turns items into packets, with a new encoder for each new picture format.
class FrameEncoder {
 public:
  // Takes the batch's contents.
  using Deliver = std::function<void(PacketBatch& batch)>;

  // `frames` is how many it will see, if that is known.
  FrameEncoder(const EncoderOptions& coding, const RuntimeOptions& resources, const PictureFormat& first,
               std::optional<double> frames);

  [[nodiscard]] CudaIndex device() const { return encoder_.device; }
  [[nodiscard]] size_t batchFrames() const { return encoder_.coder->batchFrames(); }

  void encode(std::span<Item> items, const Deliver& deliver);

 private:
  void prepare(const PictureFormat& format);
  // Takes the items up to the next change of description, and returns the rest.
  std::span<Item> encodeRun(std::span<Item> items, const Deliver& deliver);
  [[nodiscard]] bool isOverdue(const Item& item) const;
  void encodeFrames(bool overdue, const PacketSink& sink);

  EncoderOptions coding_;
  RuntimeOptions resources_;
  std::optional<double> expectedFrames_;
  Placed<Encoder> encoder_;
  PictureFormat format_;
  std::shared_ptr<const VideoDescription> video_;
  Nanoseconds lastKey_ = 0;       // of those asked for, since the encoder's own are known only after the batch
  Nanoseconds lastCodedKey_ = 0;  // of all, up to the last batch
  uint64_t digest_ = 0;           // of the last frame
  std::vector<InputFrame> frames_;
  WallClockJumps jumps_;
  PacketBatch batch_;
};

}  // namespace rdv
