#pragma once

#include <array>
#include <cstdint>

#include "codec/common/bytes.h"
#include "codec/common/live_components.h"
#include "codec/common/tiles.h"
#include "core/packet.h"

// The packet that the four tiled codecs share, as docs/format/tiled.md defines it. Their encoders and decoders use
// these rules on the CPU and in kernels.
namespace rdv::tiled {

// The format's limit for a tile's data, which is the most that rdvideo can express: raw words, and 13 bytes of code and
// header for each component of each 8x8 block.
inline constexpr int kMaxTileBytes = 4 * kTileWords + kTileWords / 64 * kMaxComponents * 13;
// A codec may read and write this far past a tile's data.
inline constexpr int kTileSlack = 64;

// ---- A packet holds a header for each plane, then the length of each tile, then the data of each tile.

inline constexpr int kPlaneHeaderBytes = 5;
inline constexpr int kTileLengthBytes = 2;

// These return offsets in the packet, in bytes.
constexpr int tileLengthAt(const Geometry& geometry, int tile) {
  return geometry.planes * kPlaneHeaderBytes + tile * kTileLengthBytes;
}
constexpr int firstTileAt(const Geometry& geometry) { return tileLengthAt(geometry, geometry.tiles); }

constexpr void storePlaneHeader(uint8_t* packet, int plane, LiveComponents live) {
  const int at = plane * kPlaneHeaderBytes;
  packet[at] = live.set;
  storeLittle(packet + at + 1, 4, live.constants);
}
constexpr LiveComponents loadPlaneHeader(const uint8_t* packet, int plane) {
  const int at = plane * kPlaneHeaderBytes;
  return {packet[at], loadLittle(packet + at + 1, 4)};
}

// All that a codec needs to know about a tile besides its pixels or its data.
struct TileShape {
  Tile tile;
  const PlaneLayout& layout;
  LiveComponents live;

  [[nodiscard]] constexpr int words() const { return tile.width * tile.height; }
};

// ---- Values, which diff-index and rle store.

// Converts between a word and its value, which is its live components side by side in the fewest bytes. Four components
// make at most two groups of adjacent live bits, so two masks and shifts close the gaps.
struct ValueRules {
  std::array<uint32_t, 2> masks{};
  std::array<int, 2> shifts{};
  uint32_t constants = 0;
  int bytes = 0;  // of one value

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
  // Ignores the bits above those of the value, so a caller may read more bytes than the value has.
  [[nodiscard]] constexpr uint32_t wordOf(uint32_t value) const {
    return (value << shifts[0] & masks[0]) | (value << shifts[1] & masks[1]) | constants;
  }
  // Returns a word of the frame before with this frame's constants in its other components.
  [[nodiscard]] constexpr uint32_t withNewConstants(uint32_t word) const {
    return (word & (masks[0] | masks[1])) | constants;
  }
};

}  // namespace rdv::tiled
