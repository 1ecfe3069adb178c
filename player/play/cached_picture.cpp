#include "player/play/cached_picture.h"

#include "gpu/runtime/device.h"

namespace rdv::player {

template <class T>
std::shared_ptr<const T> PictureCopier::makeCounted(T value, size_t bytes) {
  state_->bytes += bytes;
  return {new T(std::move(value)), [state = state_, bytes](const T* released) {
            state->bytes -= bytes;
            std::default_delete<const T>()(released);
          }};
}

std::shared_ptr<const TileCopy> PictureCopier::copyOfTile(int index, const PictureView& picture, uint64_t digest) {
  const Tile tile = geometry_.tile(index);
  const TileRows<const uint8_t> from = tileRows(geometry_, tile, picture);
  const size_t rowBytes = static_cast<size_t>(tile.width) * geometry_.plane[tile.plane].layout.wordBytes;
  TileCopy copy{digest};
  copy.rows.reserve(rowBytes * tile.height);
  for (int y = 0; y < tile.height; ++y) copy.rows.insert(copy.rows.end(), from.row(y), from.row(y) + rowBytes);
  return makeCounted(std::move(copy), rowBytes * tile.height + sizeof copy);
}

std::shared_ptr<const uint8_t> PictureCopier::copyOnDevice(const PictureView& picture) {
  const size_t bytes = geometry_.bytes;
  auto block = std::make_shared<Block>(nullptr, nullptr);
  {
    const std::lock_guard lock(state_->mutex);
    if (std::exchange(state_->bytesPerSpare, bytes) != bytes) state_->spare.clear();
    if (!state_->spare.empty()) {
      *block = std::move(state_->spare.back());
      state_->spare.pop_back();
    }
  }
  if (!*block) *block = gpu::allocateDevice(bytes);
  gpu::copyBytes(block->get(), picture.data[0], bytes);
  state_->bytes += bytes;
  // A released block is kept for reuse, because freeing it would wait for all work on the device.
  return {block->get(), [state = state_, block, bytes](const uint8_t* /*released*/) {
            state->bytes -= bytes;
            const std::lock_guard lock(state->mutex);
            if (state->bytesPerSpare == bytes) state->spare.push_back(std::move(*block));
          }};
}

std::shared_ptr<const CachedPicture> PictureCopier::make(CachedPicture header, const PictureView& picture,
                                                         std::span<const uint64_t> tileDigests) {
  if (header.video->format != format_) {
    format_ = header.video->format;
    geometry_ = Geometry::of(format_);
    tiles_.assign(geometry_.tiles, nullptr);
  }
  if (header.device) {
    header.block = copyOnDevice(picture);
  } else {
    for (int i = 0; i < geometry_.tiles; ++i) {
      if (!tiles_[i] || tiles_[i]->digest != tileDigests[i]) tiles_[i] = copyOfTile(i, picture, tileDigests[i]);
    }
    header.tiles = tiles_;
  }
  const size_t bytes = sizeof header + std::span(header.tiles).size_bytes();
  return makeCounted(std::move(header), bytes);
}

}  // namespace rdv::player
