#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/bytes.h"
#include "codec/survey.h"
#include "codec/tiles.h"
#include "core/packet.h"

// The rules of docs/format/rdvideo.md, for the CPU and for kernels.
namespace rdv::rdvideo {

inline constexpr int kBlockSide = 8;
inline constexpr int kQuadrantSide = 4;
inline constexpr int kQuadrants = 4;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksAcross;
inline constexpr int kTileUnits = kTileBlocks * kMaxComponents;  // a unit is one component of one block
inline constexpr int kBitPlaneBytes = 2;                         // one bit of each of a quadrant's 16 distances
// Raw words, and for each unit a code and a split header of the widest kind.
inline constexpr int kMaxTileBytes = 4 * kTileWords + kTileUnits * (1 + kQuadrants * 3);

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

constexpr int blocksOf(const Tile& tile) {
  return divideUp(tile.width, kBlockSide) * divideUp(tile.height, kBlockSide);
}

// The bytes of a D-frame's tile that did not change: codes of 0, then the offsets as the minima of every block.
struct StillTile {
  int codeBytes = 0;
  int blockBytes = 0;
  int bytes = 0;
  uint64_t minima = 0;

  constexpr StillTile(const PlaneLayout& layout, LiveComponents live, int blocks)
      : codeBytes(fieldBytes(blocks * live.count(), fieldBitsOf(layout))) {
    for (int c = 0; c < layout.count; ++c) {
      if (!live.has(c)) continue;
      minima |= uint64_t{offsetOf(layout.components[c])} << (8 * blockBytes);
      blockBytes += UnitRules{layout.components[c].bits}.minimumBytes();
    }
    bytes = codeBytes + blocks * blockBytes;
  }

  [[nodiscard]] constexpr uint8_t byteAt(int i) const {
    return static_cast<uint8_t>(i < codeBytes ? 0 : minima >> ((i - codeBytes) % blockBytes * 8));
  }
};

// ---- The choice between I and D.

// The bytes of a tile's units without their codes, for each component.
struct alignas(8) TileCost {
  std::array<uint16_t, kMaxComponents> bytes{};

  // Of a tile whose blocks are all flat, as in a D-frame where it did not change.
  static constexpr TileCost flat(const PlaneLayout& layout, int blocks) {
    TileCost cost;
    for (int c = 0; c < kMaxComponents; ++c) {
      cost.bytes[c] = static_cast<uint16_t>(blocks * UnitRules{layout.components[c].bits}.minimumBytes());
    }
    return cost;
  }

  [[nodiscard]] constexpr uint32_t total(LiveComponents live, int blocks, int fieldBits) const {
    auto sum = static_cast<uint32_t>(fieldBytes(blocks * live.count(), fieldBits));
    for (int c = 0; c < kMaxComponents; ++c) sum += live.has(c) ? bytes[c] : 0;
    return sum;
  }
};

// Every I-frame is a key frame. One is forced once the D-frames since the last hold so many bytes that a seek
// through them takes about half a second on two cores; unchanged tiles cost bytes too, so bytes follow the work.
struct KeySchedule {
  static constexpr uint64_t kMostDeltaBytes = uint64_t{192} << 20;

  uint64_t deltaBytes = 0;

  constexpr FrameKind next(bool mustBeKey, bool changed, uint64_t intraBytes, uint64_t interBytes) {
    if (!mustBeKey && !changed) return FrameKind::kRepeat;
    const bool key = mustBeKey || intraBytes <= interBytes || deltaBytes > kMostDeltaBytes;
    deltaBytes = key ? 0 : deltaBytes + interBytes;
    return key ? FrameKind::kKey : FrameKind::kDelta;
  }
};

}  // namespace rdv::rdvideo
