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
  std::vector<uint8_t> rows;  // without padding
};

// A decoded picture that lasts. On the host it shares the tiles that did not change with the shots before it, so a
// little memory holds minutes of a screen.
struct CachedPicture {
  int64_t picture = 0;
  std::shared_ptr<const VideoDescription> video;
  CodecId codec = CodecId::kScreen;
  std::optional<int64_t> wallClock;  // of the recording's time 0, in microseconds since 1970 UTC

  std::vector<std::shared_ptr<const TileCopy>> tiles;
  // In place of the tiles: the whole picture in the standard arrangement, in that device's memory.
  CudaIndex device;
  std::shared_ptr<const uint8_t> block;
};

// Copies a decoder's pictures. Shots may outlive it and be dropped on any thread.
class PictureCopier {
 public:
  // `header` is a shot without pixels. If it names a device, that is current and holds the picture.
  std::shared_ptr<const CachedPicture> make(CachedPicture header, const PictureView& picture,
                                            std::span<const uint64_t> tileDigests);
  // Of all shots that exist.
  [[nodiscard]] size_t bytes() const { return store_->bytes; }

 private:
  struct Store {
    std::atomic<size_t> bytes = 0;
    std::mutex mutex;
    std::vector<Block> spare;  // on the device
    size_t spareBytes = 0;     // of each
  };

  // The result counts for that many bytes while it lives.
  template <class Thing>
  std::shared_ptr<const Thing> counted(Thing thing, size_t bytes);
  std::shared_ptr<const TileCopy> copyOfTile(int index, const PictureView& picture, uint64_t digest);
  std::shared_ptr<const uint8_t> copyOnDevice(const PictureView& picture);

  std::shared_ptr<Store> store_ = std::make_shared<Store>();
  PictureFormat format_;
  Geometry geometry_;
  std::vector<std::shared_ptr<const TileCopy>> tiles_;  // of the last shot
};

}  // namespace rdv::player
