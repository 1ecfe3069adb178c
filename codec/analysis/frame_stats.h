#pragma once

#include <array>
#include <cstdint>

#include "codec/common/live_components.h"
#include "codec/common/tiles.h"
#include "core/picture/layout.h"

// What every encoder finds out about a frame before it codes it: the digest, which tiles changed, and which components
// are live. FrameAnalyser computes these statistics on the CPU, and gpu/batch/frame_stats.h on the GPU.
namespace rdv {

// The bitwise OR and AND of all words of an area. A bit in which the two agree is constant there.
struct BitUsage {
  uint32_t any = 0;
  uint32_t all = ~uint32_t{0};

  constexpr void add(BitUsage other) {
    any |= other.any;
    all &= other.all;
  }
};

struct TileStats {
  uint64_t digest = 0;  // the tile's share of the frame's digest
  BitUsage bitUsage;
  bool changed = false;  // since the frame before; in an encoder's first frame, every tile counts as changed
};

// Every field starts from zero and is a sum or an OR, so tiles can be added in any order, as a kernel's atomics do.
struct FrameStats {
  uint64_t digest;
  uint32_t changedTiles;
  std::array<uint32_t, kMaxPlanes> setBits;    // the bits that are 1 in some word of the plane
  std::array<uint32_t, kMaxPlanes> clearBits;  // the bits that are 0 in some word of the plane

  // A component is live if any of its bits is 1 in one word and 0 in another.
  [[nodiscard]] constexpr LiveComponents live(const Geometry& geometry, int plane) const {
    const PlaneLayout& layout = geometry.plane[plane].layout;
    const BitUsage usage{setBits[plane], ~clearBits[plane]};
    LiveComponents live;
    for (int c = 0; c < layout.count; ++c) {
      const uint32_t mask = layout.components[c].mask();
      if (((usage.any ^ usage.all) & mask) != 0) {
        live.set |= static_cast<uint8_t>(1 << c);
      } else {
        live.constants |= usage.all & mask;
      }
    }
    return live;
  }
};

}  // namespace rdv
