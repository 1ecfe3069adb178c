#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "pipeline/context.h"
#include "pipeline/packet_batch.h"
#include "player/play/frame_table.h"
#include "player/play/picture_cache.h"
#include "player/play/worker.h"

namespace rdv::player {

// Decodes on a thread of its own, and keeps the shelf stocked around its focus.
class Prefetcher {
 public:
  // Borrows the first three.
  Prefetcher(ByteSource& source, FrameTable& frameTable, PictureCache& cache, const RuntimeOptions& resources);

  // Unless the resources demand that device, a failure there moves the work to the CPU.
  void start(CudaIndex device, Wake wake);
  void rethrow() { worker_.rethrow(); }

 private:
  // All are pictures.
  struct Plan {
    int64_t missing = 0;   // the most urgent one that the shelf lacks
    int64_t keepFrom = 0;  // of those decoded on the way to it
    int64_t decodeTo = 0;
    int64_t firstWanted = 0;
    int64_t lastWanted = 0;
  };

  [[nodiscard]] size_t budget() const;
  [[nodiscard]] std::optional<Plan> planFor(Focus focus) const;
  bool advance();
  void readAndDecode(const Plan& plan);
  std::optional<StoredFrame> nextPicture();
  // `last`, if given, stands for the packet of the batch's last entry.
  void decodeBatch(const Plan& plan, const std::optional<Packet>& last = {});
  void keep(const Frame& frame, const PictureView& picture, const Plan& plan);

  Reader reader_;
  FrameTable& frameTable_;
  PictureCache& cache_;
  RuntimeOptions resources_;
  CudaIndex device_;
  Wake wake_;

  std::unique_ptr<Decoder> decoder_;
  std::shared_ptr<const VideoDescription> video_;  // with `codec_`, of the decoder and the batch
  CodecId codec_;
  std::optional<int64_t> decoded_;  // the last picture, unless the decoder needs a key frame
  PacketBatch batch_;
  PictureCopier maker_;
  Worker worker_;
};

}  // namespace rdv::player
