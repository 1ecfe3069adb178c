#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "codec/tiled/tile_coder.h"

// Two caches with which the tiled CPU encoder and decoder avoid work on tiles that did not change.
namespace rdv::tiled {

// Supplies the delta of an unchanged tile. That depends only on the tile's shape, which most neighbours share, so the
// last result is kept.
class UnchangedDeltaCache {
 public:
  explicit UnchangedDeltaCache(const TileCoder& coder) : coder_(coder) {}

  CodedBytes get(const TileShape& shape) {
    const Key key{shape.tile.plane, shape.tile.width, shape.tile.height, shape.live};
    if (key != key_) size_ = coder_.writeUnchanged(shape, bytes_.data());
    key_ = key;
    return {bytes_.data(), size_};
  }

 private:
  using Key = std::tuple<int, int, int, LiveComponents>;

  const TileCoder& coder_;
  Key key_;
  size_t size_ = 0;
  std::array<uint8_t, kTileWords / 4> bytes_;  // more than any codec's unchanged delta takes
};

// Holds a tile's data from the last key frame. It is valid for as long as the tile's pixels and the plane's live
// components stay the same.
class KeyTileCache {
 public:
  [[nodiscard]] bool isValidFor(LiveComponents live) const { return live_ == live; }
  [[nodiscard]] CodedBytes data() const { return {bytes_.data(), size_}; }

  void invalidate() { live_.reset(); }
  // Returns room for new data and its slack. The cache is invalid until markValid is called.
  uint8_t* allocate(size_t size) {
    invalidate();
    if (bytes_.size() < size + kTileSlack) {
      bytes_ = std::vector<uint8_t>(std::min<size_t>(size + size / 2, kMaxTileBytes) + kTileSlack);
    }
    size_ = size;
    return bytes_.data();
  }
  void markValid(LiveComponents live) { live_ = live; }

 private:
  std::optional<LiveComponents> live_;
  size_t size_ = 0;
  std::vector<uint8_t> bytes_;
};

}  // namespace rdv::tiled
