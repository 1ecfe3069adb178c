#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "codec/tiled/tile_coder.h"

// What spares the CPU the work on a tile that did not change.
namespace rdv::tiled {

// The delta of such a tile. Most neighbours have the same, so it keeps the last.
class StillDelta {
 public:
  explicit StillDelta(const TileCoder& coder) : coder_(coder) {}

  Data of(const TileShape& shape) {
    const Key key{shape.tile.plane, shape.tile.width, shape.tile.height, shape.live};
    if (key != key_) size_ = coder_.writeStill(shape, bytes_.data());
    key_ = key;
    return {bytes_.data(), size_};
  }

 private:
  using Key = std::tuple<int, int, int, LiveComponents>;

  const TileCoder& coder_;
  Key key_;
  size_t size_ = 0;
  std::array<uint8_t, kTileWords / 4> bytes_;
};

// A tile's data in the last key frame, for as long as its words stay the same.
class KeptTile {
 public:
  [[nodiscard]] bool holds(LiveComponents live) const { return live_ == live; }
  [[nodiscard]] Data data() const { return {bytes_.data(), size_}; }

  void forget() { live_.reset(); }
  // Room for new data, which counts only once it is confirmed.
  uint8_t* renew(size_t size) {
    forget();
    if (bytes_.size() < size + kTileSlack) {
      bytes_ = std::vector<uint8_t>(std::min<size_t>(size + size / 2, kMaxTileBytes) + kTileSlack);
    }
    size_ = size;
    return bytes_.data();
  }
  void confirm(LiveComponents live) { live_ = live; }

 private:
  std::optional<LiveComponents> live_;
  size_t size_ = 0;
  std::vector<uint8_t> bytes_;
};

}  // namespace rdv::tiled
