#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "codec/registry.h"
#include "container/reader.h"
#include "core/runtime/runtime.h"
#include "stream/checkpoints.h"
#include "stream/packet_batch.h"

// Turns batches of coded packets into frames with pixels. It is the part of a StreamDecoder that calls the codec, and
// can run on another thread than the part that reads the file.
namespace rdv {

using DecoderFactory = std::function<std::unique_ptr<Decoder>(CodecId codec, const DecoderSettings& settings)>;

struct DecoderOptions {
  Delivery delivery = Delivery::kHost;
  uint64_t maxMemory = kDefaultMaxMemory;
  DecoderFactory makeDecoder = makeCpuDecoder;  // If it is empty, frames are delivered without pixels.
  Runtime runtime = currentRuntime();
  // After a frame that fails to decode, decoding goes on at the next key frame, and the loss is listed.
  bool skipsDamage = false;
  // A batch that the StreamDecoder gathers ends at about this size. A small one comes sooner, and a large one keeps
  // more threads busy. A decoder that needs more gets more.
  size_t batchBytes = size_t{8} << 20;
};

// The decoding half of a StreamDecoder. It makes a new decoder whenever the codec or the picture format changes, and
// adds the number of the frame to each error in the data.
class BatchDecoder {
 public:
  explicit BatchDecoder(DecoderOptions options = {}) : options_(std::move(options)) {}

  // Returns the decoder for such frames, which it makes if the last frames were of another kind.
  Decoder& decoderFor(CodecId codec, const PictureFormat& format);

  // Gives the consumer the wanted frames and the track packets. The first frame must be a key frame, or follow the last
  // one of the batch before. If this throws, all that came before the failing frame has been given.
  void decode(const PacketBatch& batch, Consumer& consumer);
  // Gives the consumer one entry as `decode` would, but with a picture that the caller has decoded.
  void deliver(const PacketBatch::Entry& entry, const PictureView& picture, Consumer& consumer);

  // The checkpoints belong to the present decoder, and end with it.
  [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }
  [[nodiscard]] bool canSave() const;
  // Saves a checkpoint after this frame, which must be the last that was decoded, or a repeat of that.
  void save(const Frame& frame);
  // The next batch may then start with the frame after the checkpoint.
  void restore(const Checkpoint& checkpoint);

  [[nodiscard]] const DecoderOptions& options() const { return options_; }
  // These two describe the frame that a consumer is being given. For the second, see Decoder::tileDigests.
  [[nodiscard]] CodecId codec() const { return codec_; }
  [[nodiscard]] std::span<const uint64_t> tileDigests() const { return decoder_->tileDigests(); }
  // Lists what `skipsDamage` has skipped.
  [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

 private:
  // Both start at entry `first`, and return the entry at which to go on.
  size_t decodeFrom(const PacketBatch& batch, size_t first, Consumer& consumer);
  size_t skipToKey(const PacketBatch& batch, size_t first, Consumer& consumer);

  DecoderOptions options_;
  std::unique_ptr<Decoder> decoder_;
  Checkpoints checkpoints_;
  CodecId codec_ = CodecId::kScreen;  // This and `format_` are those of `decoder_`.
  PictureFormat format_;
  bool onlyRepeats_ = false;  // All frames since the last delivered one were repeats.
  bool needsKey_ = false;     // Frames are skipped up to the next key frame, after damage.
  std::vector<Loss> losses_;
};

}  // namespace rdv
