// The player's decoding thread, which keeps the PictureCache filled around its focus. Playback owns it.
//
// Each round lists the wanted pictures in order of urgency: the focus, those after it and, while paused, those before
// it. It decodes one batch towards the first that the cache lacks, starting from a key frame if need be. Pictures that
// are decoded on the way are cached too, which makes later steps backwards free. Once the cache is over its budget,
// pictures outside the wanted range are evicted.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "pipeline/context.h"
#include "platform/threads/worker_thread.h"
#include "player/play/picture_cache.h"
#include "player/play/wake.h"
#include "stream/playback/frame_table.h"
#include "stream/stream_decoder.h"

namespace rdv::player {

class Prefetcher {
 public:
  // Borrows the source, the table and the cache.
  Prefetcher(ByteSource& source, FrameTable& frameTable, PictureCache& cache, const RuntimeOptions& options);

  // Decodes on that GPU, or else on the CPU. After a failure on the GPU, or at a codec that runs only on the CPU, it
  // moves to the CPU, unless the options require a GPU.
  void start(CudaIndex device, WakeCallback wake);
  void rethrow() { worker_.rethrow(); }

 private:
  // What one round does. All fields are picture numbers.
  struct Plan {
    int64_t missing = 0;      // the most urgent picture that the cache lacks
    int64_t keepFrom = 0;     // Pictures decoded on the way are cached from this one on.
    int64_t decodeTo = 0;     // Decoding may go on up to this one.
    int64_t firstWanted = 0;  // Pictures from this one to `lastWanted` are never evicted.
    int64_t lastWanted = 0;
  };

  [[nodiscard]] size_t budget() const;
  [[nodiscard]] std::optional<Plan> planFor(Focus focus) const;
  bool advance();
  void useDevice(CudaIndex device);
  void decodeTowards(const Plan& plan, const KeyPoint& key);
  void addToCache(const Frame& frame, const Plan& plan);

  StreamDecoder decoder_;
  FrameTable& frameTable_;
  PictureCache& cache_;
  RuntimeOptions options_;
  CudaIndex device_;
  WakeCallback wake_;

  size_t pictureBytes_;  // of the last picture that was decoded
  PictureCopier copier_;
  WorkerThread worker_;
};

}  // namespace rdv::player
