// Copies of decoded pictures that outlive the decoder's buffers. Prefetcher makes them, PictureCache holds them and
// Painter draws them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "codec/common/tiles.h"
#include "core/stream.h"
#include "gpu/codecs.h"

namespace rdv::player {

struct TileCopy {
  uint64_t digest = 0;
  std::vector<uint8_t> rows;  // one after another, without padding
};

// On the host, a picture shares its unchanged tiles with the pictures copied before it, so a little memory holds
// minutes of a screen. On a GPU it is a whole copy.
struct CachedPicture {
  int64_t number = 0;  // of the frame that first had this picture
  std::shared_ptr<const VideoDescription> video;
  CodecId codec = CodecId::kScreen;
  std::optional<int64_t> wallClock;  // of the recording's time 0, in microseconds since 1970 UTC

  std::vector<std::shared_ptr<const TileCopy>> tiles;
  // If `device` is set, `tiles` is empty and `block` holds the whole picture in that device's memory, with the offsets
  // and strides of its PictureFormat.
  CudaIndex device;
  std::shared_ptr<const uint8_t> block;
};

// Copies a decoder's pictures and counts their memory. The copies may outlive it and be released on any thread.
class PictureCopier {
 public:
  // Adds the pixels to `header`. If that names a device, the device must be current and hold `picture`.
  std::shared_ptr<const CachedPicture> make(CachedPicture header, const PictureView& picture,
                                            std::span<const uint64_t> tileDigests);
  // Returns the memory taken by all copies that still exist.
  [[nodiscard]] size_t bytes() const { return state_->bytes; }

 private:
  // The copies' deleters share this state with the copier.
  struct SharedState {
    std::atomic<size_t> bytes = 0;
    std::mutex mutex;
    std::vector<Block> spare;  // device blocks that can be used again
    size_t bytesPerSpare = 0;  // the size of each of them
  };

  // Moves the value to the heap, and adds `bytes` to the total for as long as it lives.
  template <class T>
  std::shared_ptr<const T> makeCounted(T value, size_t bytes);
  std::shared_ptr<const TileCopy> copyOfTile(int index, const PictureView& picture, uint64_t digest);
  std::shared_ptr<const uint8_t> copyOnDevice(const PictureView& picture);

  std::shared_ptr<SharedState> state_ = std::make_shared<SharedState>();
  PictureFormat format_;
  Geometry geometry_;
  std::vector<std::shared_ptr<const TileCopy>> tiles_;  // those of the last copy
};

}  // namespace rdv::player
