#pragma once

#include <array>
#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/common/bytes.h"
#include "codec/common/tiles.h"
#include "core/packet.h"

// The rules of docs/format/tiled.md, for the CPU and for kernels.
namespace rdv::tiled {

// The longest that rdvideo can have: raw words, and 13 bytes for each component of each 8x8 block.
inline constexpr int kMaxTileBytes = 4 * kTileWords + kTileWords / 64 * kMaxComponents * 13;
// A codec may read and write this far past a tile's data.
inline constexpr int kTileSlack = 64;

// ---- A packet: the live components of each plane, the length of each tile, the tiles.

inline constexpr int kPlaneHeaderBytes = 5;
inline constexpr int kTileLengthBytes = 2;

constexpr int tileLengthAt(const Geometry& geometry, int tile) {
  return geometry.planes * kPlaneHeaderBytes + tile * kTileLengthBytes;
}
constexpr int firstTileAt(const Geometry& geometry) { return tileLengthAt(geometry, geometry.tiles); }

constexpr void storeLive(uint8_t* packet, int plane, LiveComponents live) {
  const int at = plane * kPlaneHeaderBytes;
  packet[at] = live.set;
  storeLittle(packet + at + 1, 4, live.constants);
}
constexpr LiveComponents loadLive(const uint8_t* packet, int plane) {
  const int at = plane * kPlaneHeaderBytes;
  return {packet[at], loadLittle(packet + at + 1, 4)};
}

// A tile's place, and which of its components are coded.
struct TileShape {
  Tile tile;
  const PlaneLayout& layout;
  LiveComponents live;

  [[nodiscard]] constexpr int words() const { return tile.width * tile.height; }
};

// ---- Values. Four components leave at most two stretches of live bits, so two shifts close the gaps.

struct ValueRules {
  std::array<uint32_t, 2> masks{};
  std::array<int, 2> shifts{};
  uint32_t constants = 0;
  int bytes = 0;

  constexpr explicit ValueRules(const TileShape& shape) : constants(shape.live.constants) {
    int bits = 0;
    for (int c = 0; c < shape.layout.count; ++c) {
      if (!shape.live.has(c)) continue;
      const Component component = shape.layout.components[c];
      if (bits == 0 || component.shift - bits == shifts[0]) {
        shifts[0] = component.shift - bits;
        masks[0] |= component.mask();
      } else {
        shifts[1] = component.shift - bits;
        masks[1] |= component.mask();
      }
      bits += component.bits;
    }
    bytes = divideUp(bits, 8);
  }

  [[nodiscard]] constexpr uint32_t valueOf(uint32_t word) const {
    return (word & masks[0]) >> shifts[0] | (word & masks[1]) >> shifts[1];
  }
  // Ignores all bits above the value's.
  [[nodiscard]] constexpr uint32_t wordOf(uint32_t value) const {
    return (value << shifts[0] & masks[0]) | (value << shifts[1] & masks[1]) | constants;
  }
  // A word of the frame before, with this frame's constants.
  [[nodiscard]] constexpr uint32_t carried(uint32_t word) const { return (word & (masks[0] | masks[1])) | constants; }
};

// ---- The choice between key frame and delta.

// A key frame is forced once the deltas since the last hold so many bytes that a seek through them takes about half a
// second on two cores; unchanged tiles cost bytes too, so bytes follow the work.
struct KeySchedule {
  static constexpr uint64_t kMaxDeltaBytes = uint64_t{192} << 20;

  uint64_t deltaBytes = 0;

  constexpr FrameKind next(bool mustBeKey, bool changed, uint64_t intraBytes, uint64_t interBytes) {
    if (!mustBeKey && !changed) return FrameKind::kRepeat;
    const bool key = mustBeKey || intraBytes <= interBytes || deltaBytes > kMaxDeltaBytes;
    deltaBytes = key ? 0 : deltaBytes + interBytes;
    return key ? FrameKind::kKey : FrameKind::kDelta;
  }
};

}  // namespace rdv::tiled
