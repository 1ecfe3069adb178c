#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "pipeline/context.h"
#include "platform/threads/worker_thread.h"
#include "player/play/frame_table.h"
#include "player/play/picture_cache.h"
#include "player/play/wake.h"
#include "stream/stream_decoder.h"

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
  void useDevice(CudaIndex device);
  void decodeTowards(const Plan& plan, const KeyPoint& key);
  void keep(const Frame& frame, const Plan& plan);

  StreamDecoder decoder_;
  FrameTable& frameTable_;
  PictureCache& cache_;
  RuntimeOptions resources_;
  CudaIndex device_;
  Wake wake_;

  size_t pictureBytes_;  // of the last picture that was decoded
  PictureCopier maker_;
  WorkerThread worker_;
};

}  // namespace rdv::player
