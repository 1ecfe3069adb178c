#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/tiled/packet.h"

// The rules of docs/format/rdvideo.md, for the CPU and for kernels.
namespace rdv::rdvideo {

inline constexpr int kBlockSide = 8;
inline constexpr int kQuadrantSide = 4;
inline constexpr int kQuadrants = 4;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksAcross;
inline constexpr int kTileUnits = kTileBlocks * kMaxComponents;  // a unit is one component of one block
inline constexpr int kBitPlaneBytes = 2;                         // one bit of each of a quadrant's 16 distances

// ---- D-frames. The offset is half the range, so that small changes of either sign lie together.

constexpr uint32_t offsetOf(const Component& component) { return uint32_t{1} << (component.bits - 1); }

constexpr uint32_t difference(const Component& component, uint32_t word, uint32_t wordBefore) {
  return ((word >> component.shift) - (wordBefore >> component.shift) + offsetOf(component)) & component.maxValue();
}
constexpr uint32_t undoDifference(const Component& component, uint32_t sample, uint32_t wordBefore) {
  return (sample + (wordBefore >> component.shift) - offsetOf(component)) & component.maxValue();
}

// ---- A unit: a code, a header and bit planes.

struct Range {
  uint32_t low = 0;
  uint32_t high = 0;

  // The paper's equation 2, ceil(log2(max - min + 1)).
  [[nodiscard]] constexpr int relativeDistance() const { return bitWidth(high - low); }
};

// Codes and the RDs of quadrants are fields of 4 bits, or of 8 in a plane with a component of more than 8 bits.
constexpr int fieldBitsOf(const PlaneLayout& layout) {
  for (int c = 0; c < layout.count; ++c) {
    if (layout.components[c].bits > 8) return 8;
  }
  return 4;
}
constexpr int fieldBytes(int fields, int fieldBits) { return (fields * fieldBits + 7) / 8; }
constexpr int loadField(const uint8_t* fields, int index, int fieldBits) {
  return fields[index * fieldBits / 8] >> (index * fieldBits % 8) & ((1 << fieldBits) - 1);
}

struct UnitRules {
  int bits = 0;  // of the component
  int fieldBits = 0;

  // A code below these two is the RD of one 8x8 block.
  [[nodiscard]] constexpr int rawCode() const { return bits; }
  [[nodiscard]] constexpr int splitCode() const { return bits + 1; }
  [[nodiscard]] constexpr int minimumBytes() const { return bits > 8 ? 2 : 1; }

  // A split header is the four RDs, then the four minima.
  [[nodiscard]] constexpr int splitMinimumAt(int quadrant) const {
    return fieldBytes(kQuadrants, fieldBits) + quadrant * minimumBytes();
  }
  [[nodiscard]] constexpr int headerBytes(int code) const {
    if (code == splitCode()) return splitMinimumAt(kQuadrants);
    return code == rawCode() ? 0 : minimumBytes();
  }
  // Of a unit without its code. `quadrantRds` is the sum of the four, and counts only for a split.
  [[nodiscard]] constexpr int bytes(int code, int quadrantRds) const {
    return headerBytes(code) + kBitPlaneBytes * (code == splitCode() ? quadrantRds : kQuadrants * code);
  }
  // The smallest of the three forms; a tie goes to the unsplit one.
  [[nodiscard]] constexpr int choose(int blockRd, int quadrantRds) const {
    return bytes(splitCode(), quadrantRds) < bytes(blockRd, 0) ? splitCode() : blockRd;
  }
};

constexpr int blocksAcross(const Tile& tile) { return divideUp(tile.width, kBlockSide); }
constexpr int blocksOf(const Tile& tile) { return blocksAcross(tile) * divideUp(tile.height, kBlockSide); }
constexpr int codeBytesOf(const tiled::TileShape& shape) {
  return fieldBytes(blocksOf(shape.tile) * shape.live.count(), fieldBitsOf(shape.layout));
}

// The bytes of a D-frame's tile that did not change: codes of 0, then the offsets as the minima of every block.
struct StillTile {
  int codeBytes = 0;
  int blockBytes = 0;
  int bytes = 0;
  uint64_t minima = 0;

  constexpr explicit StillTile(const tiled::TileShape& shape) : codeBytes(codeBytesOf(shape)) {
    const PlaneLayout& layout = shape.layout;
    for (int c = 0; c < layout.count; ++c) {
      if (!shape.live.has(c)) continue;
      minima |= uint64_t{offsetOf(layout.components[c])} << (8 * blockBytes);
      blockBytes += UnitRules{layout.components[c].bits}.minimumBytes();
    }
    bytes = codeBytes + blocksOf(shape.tile) * blockBytes;
  }

  [[nodiscard]] constexpr uint8_t byteAt(int i) const {
    return static_cast<uint8_t>(i < codeBytes ? 0 : minima >> ((i - codeBytes) % blockBytes * 8));
  }
};

}  // namespace rdv::rdvideo
