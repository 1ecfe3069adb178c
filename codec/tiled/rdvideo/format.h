#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/tiled/packet.h"

// The rdvideo codec is frame-of-reference coding of small blocks. These are the rules of docs/format/rdvideo.md, for
// the CPU and for kernels. That page also names the paper cited below.
//
// A unit is one component of an 8x8 block. It stores its minimum, and each sample's distance from that in as few bit
// planes as the largest needs. The paper calls that number RD, the relative distance. Where it is shorter, the unit is
// split into four 4x4 quadrants with a minimum and an RD each, or stored raw. The unit's code says which form it has.
// An I-frame (a key frame) codes the pixels, and a D-frame (a delta) their differences from the frame before.
namespace rdv::rdvideo {

inline constexpr int kBlockSide = 8;
inline constexpr int kQuadrantSide = 4;
inline constexpr int kQuadrants = 4;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksAcross;
inline constexpr int kTileUnits = kTileBlocks * kMaxComponents;
inline constexpr int kBitPlaneBytes = 2;  // one bit of each of a quadrant's 16 distances

// ---- D-frames. Half the range is added to each difference, so that small changes of either sign lie close together.

constexpr uint32_t differenceOffset(const Component& component) { return uint32_t{1} << (component.bits - 1); }

constexpr uint32_t difference(const Component& component, uint32_t word, uint32_t wordBefore) {
  return ((word >> component.shift) - (wordBefore >> component.shift) + differenceOffset(component)) &
         component.maxValue();
}
constexpr uint32_t undoDifference(const Component& component, uint32_t sample, uint32_t wordBefore) {
  return (sample + (wordBefore >> component.shift) - differenceOffset(component)) & component.maxValue();
}

// ---- A unit consists of a code, a header and bit planes.

// The minimum and maximum of some samples.
struct Range {
  uint32_t low = 0;
  uint32_t high = 0;

  // Returns the RD. This is the paper's equation 2, ceil(log2(max - min + 1)).
  [[nodiscard]] constexpr int relativeDistance() const { return bitWidth(high - low); }
};

// Codes and the RDs of quadrants are fields of 4 bits, or of 8 in a plane with a component of more than 8 bits.
constexpr int planeFieldBits(const PlaneLayout& layout) {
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

  // Any code below these two means an unsplit block, and is its RD.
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
  // Returns the size of a unit without its code. `quadrantRds` is the sum of the four RDs, and matters only for a
  // split.
  [[nodiscard]] constexpr int bytes(int code, int quadrantRds) const {
    return headerBytes(code) + kBitPlaneBytes * (code == splitCode() ? quadrantRds : kQuadrants * code);
  }
  // Returns the code of the shortest of the three forms. A tie goes to the unsplit one.
  [[nodiscard]] constexpr int choose(int blockRd, int quadrantRds) const {
    return bytes(splitCode(), quadrantRds) < bytes(blockRd, 0) ? splitCode() : blockRd;
  }
};

constexpr int blocksAcross(const Tile& tile) { return divideUp(tile.width, kBlockSide); }
constexpr int blockCount(const Tile& tile) { return blocksAcross(tile) * divideUp(tile.height, kBlockSide); }
constexpr int codeSectionBytes(const tiled::TileShape& shape) {
  return fieldBytes(blockCount(shape.tile) * shape.live.count(), planeFieldBits(shape.layout));
}

// Gives the bytes of a D-frame's tile that did not change. All codes are 0, and every minimum is the offset.
struct UnchangedDelta {
  int codeBytes = 0;
  int blockBytes = 0;  // of one block's headers
  int bytes = 0;
  uint64_t minima = 0;  // one block's headers, as a little-endian number

  constexpr explicit UnchangedDelta(const tiled::TileShape& shape) : codeBytes(codeSectionBytes(shape)) {
    const PlaneLayout& layout = shape.layout;
    for (int c = 0; c < layout.count; ++c) {
      if (!shape.live.has(c)) continue;
      minima |= uint64_t{differenceOffset(layout.components[c])} << (8 * blockBytes);
      blockBytes += UnitRules{layout.components[c].bits}.minimumBytes();
    }
    bytes = codeBytes + blockCount(shape.tile) * blockBytes;
  }

  [[nodiscard]] constexpr uint8_t byteAt(int i) const {
    return static_cast<uint8_t>(i < codeBytes ? 0 : minima >> ((i - codeBytes) % blockBytes * 8));
  }
};

}  // namespace rdv::rdvideo
