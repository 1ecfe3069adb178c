#pragma once

#include <array>
#include <cstdint>

#include "codec/common/tiles.h"
#include "core/layout.h"

// What every encoder, on every device, first learns about a frame.
namespace rdv {

// Which bits are set in any word, and in all words, of an area.
struct BitUsage {
  uint32_t any = 0;
  uint32_t all = ~uint32_t{0};

  constexpr void add(BitUsage other) {
    any |= other.any;
    all &= other.all;
  }
};

// The components of a plane that are coded, and the values of the others, which are the same in all its words.
struct LiveComponents {
  uint8_t set = 0;         // bit c stands for component c
  uint32_t constants = 0;  // zero in the bits of live components

  static constexpr LiveComponents of(const PlaneLayout& layout, BitUsage spread) {
    LiveComponents live;
    for (int c = 0; c < layout.count; ++c) {
      const uint32_t mask = layout.components[c].mask();
      if (((spread.any ^ spread.all) & mask) != 0) {
        live.set |= static_cast<uint8_t>(1 << c);
      } else {
        live.constants |= spread.all & mask;
      }
    }
    return live;
  }

  [[nodiscard]] constexpr bool has(int component) const { return (set >> component & 1) != 0; }
  [[nodiscard]] constexpr int count() const { return (set & 1) + (set >> 1 & 1) + (set >> 2 & 1) + (set >> 3 & 1); }
  [[nodiscard]] constexpr uint32_t mask(const PlaneLayout& layout) const {
    uint32_t bits = 0;
    for (int c = 0; c < layout.count; ++c) bits |= has(c) ? layout.components[c].mask() : 0;
    return bits;
  }
  // For values read from a packet.
  [[nodiscard]] constexpr bool fits(const PlaneLayout& layout) const {
    return set >> layout.count == 0 && (constants & mask(layout)) == 0 &&
           uint64_t{constants} >> (8 * layout.wordBytes) == 0;
  }
  bool operator==(const LiveComponents&) const = default;
};

struct TileStats {
  uint64_t digest = 0;
  BitUsage spread;
  bool changed = false;  // against the frame before; in the first frame of all, every tile
};

// Starts from zero, and tiles add to it in any order.
struct FrameStats {
  uint64_t digest;
  uint32_t changedTiles;
  std::array<uint32_t, kMaxPlanes> setBits;
  std::array<uint32_t, kMaxPlanes> clearBits;

  [[nodiscard]] constexpr LiveComponents live(const Geometry& geometry, int plane) const {
    return LiveComponents::of(geometry.plane[plane].layout, {setBits[plane], ~clearBits[plane]});
  }
};

}  // namespace rdv
