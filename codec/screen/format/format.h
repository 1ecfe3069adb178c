#pragma once

#include <array>
#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/common/portable.h"
#include "codec/common/tiles.h"

// How docs/format/screen.md describes one plane of one frame, for the CPU and for kernels.
namespace rdv::screen {

inline constexpr int kBlockSide = 16;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksAcross;
inline constexpr int kCellSide = 4;
inline constexpr int kCellsAcross = kTileSide / kCellSide;

inline constexpr int kMaxSlots = 8;
inline constexpr int kMaxVectors = 64;
inline constexpr uint32_t kMaxColours = 65536;
inline constexpr int kSegmentRects = 256;
inline constexpr int kMaxSegmentTokens = 32768;
inline constexpr int kMaxRectsPerTile = 256;  // on average over the plane
inline constexpr int kMaxRectCover = 4;       // the rectangles' total area, in planes

// References.
inline constexpr int kThisFrame = 0;
inline constexpr int kPreviousFrame = 1;
inline constexpr int kFirstSlot = 2;
inline constexpr int kReferences = kFirstSlot + kMaxSlots;

// From a word to its source.
struct alignas(8) Vector {
  int16_t dx;
  int16_t dy;
  uint32_t reference;

  static constexpr Vector of(int reference, int dx, int dy) {
    return {static_cast<int16_t>(dx), static_cast<int16_t>(dy), static_cast<uint32_t>(reference)};
  }
  bool operator==(const Vector&) const = default;
};

// A flat colour, or a vector into another frame.
struct alignas(8) Base {
  uint32_t value;
  uint32_t reference;  // kThisFrame for a colour

  static constexpr Base fill(uint32_t colour) { return {colour, kThisFrame}; }
  static constexpr Base of(Vector vector) {
    return {static_cast<uint16_t>(vector.dx) | static_cast<uint32_t>(vector.dy) << 16, vector.reference};
  }
  static constexpr Base still() { return {0, kPreviousFrame}; }

  [[nodiscard]] constexpr bool isFill() const { return reference == kThisFrame; }
  [[nodiscard]] constexpr int dx() const { return static_cast<int16_t>(value); }
  [[nodiscard]] constexpr int dy() const { return static_cast<int16_t>(value >> 16); }
  bool operator==(const Base&) const = default;
};

struct Area {
  int x;
  int y;
  int width;
  int height;

  [[nodiscard]] constexpr bool empty() const { return width <= 0 || height <= 0; }
};

struct Rect {
  uint16_t x;
  uint16_t y;
  uint16_t width;
  uint16_t height;
  Vector vector;
};

// How a block codes the words that its base has wrong. Photo modes are kPhoto + 2 * predictor + (1 if over the base).
inline constexpr int kExact = 0;
inline constexpr int kClasses = 1;
inline constexpr int kRaw = 2;
inline constexpr int kPhoto = 3;
inline constexpr int kPredictors = 7;

enum class TileKind : uint8_t { kUnchanged, kUniform, kMixed };

// How one coded word is rebuilt. The first four are the tokens of a class, with kFollower for any literal.
enum class Kind : uint8_t { kBase, kLeft, kAbove, kFollower, kOldColour, kNewColour, kFresh, kCovered };

// A bit for each word of a tile, a row in each element.
using TileMask = std::array<uint64_t, kTileSide>;

// Valid only for the coded words: those in flagged cells and under no rectangle.
struct TileDetail {
  std::array<Kind, kTileWords> kinds;  // in blocks of classes
  // Residuals in their components' places, or a raw word. For a palette entry, its index in an encoder and its
  // colour in a decoder.
  std::array<uint32_t, kTileWords> values;
};

inline constexpr uint32_t kNoIndex = ~uint32_t{0};

// The rest is valid unless the tile is unchanged.
struct TileMap {
  std::array<Base, kTileBlocks> bases;
  std::array<uint8_t, kTileBlocks> modes;
  std::array<uint8_t, kTileBlocks> inherited;  // a context: 0 or 1 for a base from the left or above, else 2
  std::array<uint16_t, kCellsAcross> cells;    // the flagged ones, a row in each element
  TileKind kind;

  [[nodiscard]] constexpr bool hasDetail() const {
    uint32_t any = 0;
    for (const uint16_t row : cells) any |= row;
    return any != 0;
  }
  [[nodiscard]] constexpr int modeAt(int x, int y) const {
    return modes[y / kBlockSide * kBlocksAcross + x / kBlockSide];
  }
  // The words of a row that lie in flagged cells.
  [[nodiscard]] constexpr uint64_t flagged(int y) const {
    uint64_t bits = cells[y / kCellSide];
    bits = (bits | bits << 24) & 0x000000FF000000FF;
    bits = (bits | bits << 12) & 0x000F000F000F000F;
    bits = (bits | bits << 6) & 0x0303030303030303;
    return ((bits | bits << 3) & 0x1111111111111111) * 15;
  }
};

struct PlaneSize {
  int width = 0;
  int height = 0;
  int tilesX = 0;
  int tiles = 0;

  static constexpr PlaneSize of(const PlaneGeometry& plane) {
    return {plane.width, plane.height, plane.tilesX, plane.tiles()};
  }

  // That tile and the next ones of its strip, `count` at most.
  [[nodiscard]] constexpr Area tile(int index, int count = 1) const {
    const int x = index % tilesX * kTileSide;
    const int y = index / tilesX * kTileSide;
    return {x, y, min(count * kTileSide, width - x), min(kTileSide, height - y)};
  }
  [[nodiscard]] constexpr int tileAt(int x, int y) const { return y / kTileSide * tilesX + x / kTileSide; }
  [[nodiscard]] constexpr bool holds(const Area& area, int dx, int dy) const {
    return area.x + dx >= 0 && area.y + dy >= 0 && area.x + area.width + dx <= width &&
           area.y + area.height + dy <= height;
  }
};

// Empty for a block beyond the plane.
constexpr Area blockOf(const Area& tile, int block) {
  const int x = block % kBlocksAcross * kBlockSide;
  const int y = block / kBlocksAcross * kBlockSide;
  return {tile.x + x, tile.y + y, min(kBlockSide, tile.width - x), min(kBlockSide, tile.height - y)};
}

// The words of a tile's row that are never coded: those under a rectangle or beyond the plane.
constexpr uint64_t closedWords(const Area& tile, const TileMask* covered, int y) {
  if (y >= tile.height) return ~uint64_t{0};
  return ~bitRange(0, tile.width) | (covered != nullptr ? (*covered)[y] : 0);
}

}  // namespace rdv::screen
