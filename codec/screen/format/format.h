#pragma once

#include <array>
#include <cstdint>

#include "codec/common/live_components.h"
#include "codec/common/portable.h"
#include "codec/common/tiles.h"
#include "core/picture/region.h"

// The types that describe one plane of one frame of the `screen` codec. The encoder fills them, the syntax turns them
// into symbols and back, and the decoders paint from them, on the CPU and in kernels alike.
//
// A plane is cut into tiles of 64x64 words, a tile into blocks of 16x16, and a block into cells of 4x4. Each block
// starts from a base, which is a flat colour or a motion vector. Block copies of any size then cover things that were
// seen before, such as glyphs. The words that are still wrong are coded one by one, in the cells that are flagged.
// docs/format/screen.md defines all this, and docs/glossary.md explains its terms, such as word, base, class, lead,
// covered and closed.
namespace rdv::screen {

inline constexpr int kBlockSide = 16;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksAcross;
inline constexpr int kCellSide = 4;
inline constexpr int kCellsAcross = kTileSide / kCellSide;

inline constexpr int kMaxReferenceSlots = 8;
inline constexpr int kMaxVectors = 64;
inline constexpr uint32_t kMaxColours = 65536;
inline constexpr int kCopiesPerSegment = 256;
inline constexpr int kMaxSegmentTokens = 32768;
inline constexpr int kMaxCopiesPerTile = 256;  // on average over the plane
inline constexpr int kMaxCopyCoverage = 4;     // limits the total area of the block copies, in planes

// These number the pictures that a motion vector can point into.
inline constexpr int kThisFrame = 0;
inline constexpr int kPreviousFrame = 1;
inline constexpr int kFirstSlot = 2;
inline constexpr int kReferences = kFirstSlot + kMaxReferenceSlots;

// The offset from a word to its source, and the reference in which that source lies.
struct alignas(8) MotionVector {
  int16_t dx;
  int16_t dy;
  uint32_t reference;

  static constexpr MotionVector of(int reference, int dx, int dy) {
    return {static_cast<int16_t>(dx), static_cast<int16_t>(dy), static_cast<uint32_t>(reference)};
  }
  bool operator==(const MotionVector&) const = default;
};

// What a block starts from: a flat colour (a fill), or a motion vector into another frame.
struct alignas(8) Base {
  uint32_t value;      // the colour, or dy << 16 | dx
  uint32_t reference;  // kThisFrame for a colour

  static constexpr Base fill(uint32_t colour) { return {colour, kThisFrame}; }
  static constexpr Base of(MotionVector vector) {
    return {static_cast<uint16_t>(vector.dx) | static_cast<uint32_t>(vector.dy) << 16, vector.reference};
  }
  static constexpr Base still() { return {0, kPreviousFrame}; }

  [[nodiscard]] constexpr bool isFill() const { return reference == kThisFrame; }
  [[nodiscard]] constexpr int dx() const { return static_cast<int16_t>(value); }
  [[nodiscard]] constexpr int dy() const { return static_cast<int16_t>(value >> 16); }
  // Returns this motion vector after a step down, up, right or left, for sides 0 to 3.
  [[nodiscard]] constexpr Base stepped(int side, int length) const {
    const int along = side % 2 == 0 ? length : -length;
    return of(
        MotionVector::of(static_cast<int>(reference), dx() + (side < 2 ? 0 : along), dy() + (side < 2 ? along : 0)));
  }
  bool operator==(const Base&) const = default;
};

// A rectangle whose words are exact copies of those at the motion vector. They are called covered.
struct BlockCopy {
  uint16_t x;
  uint16_t y;
  uint16_t width;
  uint16_t height;
  MotionVector vector;
};

// A block's mode says how it codes the words that its base has wrong. An exact block has none. The photo modes are
// kPhoto + 2 * predictor, plus 1 if they predict the difference from the base ("over the base").
inline constexpr int kExact = 0;
inline constexpr int kClasses = 1;
inline constexpr int kRaw = 2;
inline constexpr int kPhoto = 3;
inline constexpr int kPredictors = 7;

// A uniform tile has one base and no coded words. A mixed one has a base and a mode for each block.
enum class TileKind : uint8_t { kUnchanged, kUniform, kMixed };

// Says how a word is rebuilt in a block of classes. The first four values are also the tokens of the Class contexts,
// where kCachedColour stands for any of the four literals. kCovered is never coded; it only serves as a context.
enum class WordKind : uint8_t { kBase, kLeft, kAbove, kCachedColour, kOldColour, kNewColour, kFresh, kCovered };

// Holds a bit for each word of a tile: bit x of element y.
using TileMask = std::array<uint64_t, kTileSide>;

// The symbols of a tile's coded words, which are those in flagged cells and under no block copy. The decoders use the
// entries of covered words for the links to their sources.
struct alignas(16) TileDetail {
  std::array<WordKind, kTileWords> kinds;  // in blocks of classes
  // Each holds a raw word, or a residual in the bits of each component. For a colour of the palette, it holds the index
  // in an encoder and the colour itself in a decoder.
  std::array<uint32_t, kTileWords> values;
};

inline constexpr uint32_t kNoIndex = ~uint32_t{0};

// Describes a tile down to its cells. Only `kind` is valid for an unchanged tile.
struct TileMap {
  std::array<Base, kTileBlocks> bases;
  std::array<uint8_t, kTileBlocks> modes;
  std::array<uint8_t, kTileBlocks> origins;  // 0 if the base is the left block's, 1 if the upper one's, else 2
  std::array<uint16_t, kCellsAcross> cells;  // a bit for each flagged cell, and an element for each row
  TileKind kind;

  [[nodiscard]] constexpr bool hasDetail() const {
    uint32_t any = 0;
    for (const uint16_t row : cells) any |= row;
    return any != 0;
  }
  [[nodiscard]] RDV_PORTABLE bool hasCellsIn(int block) const {
    const auto rows = loadAligned<uint64_t>(&cells[block / kBlocksAcross * 4]);
    return (rows >> (block % kBlocksAcross * 4) & 0x000F000F000F000F) != 0;
  }
  [[nodiscard]] constexpr bool hasOnlyPhotoWords() const {
    bool only = true;
    for (const uint8_t mode : modes) only = only && (mode == kExact || mode >= kPhoto);
    return only;
  }
  [[nodiscard]] RDV_PORTABLE int flaggedCells() const {
    int count = 0;
    for (size_t row = 0; row < cells.size(); row += 4) count += countBits(loadAligned<uint64_t>(&cells[row]));
    return count;
  }
  [[nodiscard]] constexpr int modeAt(int x, int y) const {
    return modes[y / kBlockSide * kBlocksAcross + x / kBlockSide];
  }
  // Returns the words of row y that lie in flagged cells, by spreading each of the row's 16 cell bits over four bits.
  [[nodiscard]] constexpr uint64_t flagged(int y) const {
    uint64_t bits = cells[y / kCellSide];
    bits = (bits | bits << 24) & 0x000000FF000000FF;
    bits = (bits | bits << 12) & 0x000F000F000F000F;
    bits = (bits | bits << 6) & 0x0303030303030303;
    return ((bits | bits << 3) & 0x1111111111111111) * 15;
  }
};

// The size of a plane in words and in tiles. Throughout this codec, a Region is measured in the words of one plane.
struct PlaneSize {
  int width = 0;
  int height = 0;
  int tilesX = 0;
  int tiles = 0;

  static constexpr PlaneSize of(const PlaneGeometry& plane) {
    return {plane.width, plane.height, plane.tilesX, plane.tiles()};
  }

  // Returns the area of that tile, or of `count` tiles side by side, cut short by the plane.
  [[nodiscard]] constexpr Region tile(int index, int count = 1) const {
    const int x = index % tilesX * kTileSide;
    const int y = index / tilesX * kTileSide;
    return {x, y, min(count * kTileSide, width - x), min(kTileSide, height - y)};
  }
  [[nodiscard]] constexpr int tileAt(int x, int y) const { return y / kTileSide * tilesX + x / kTileSide; }
  // Returns whether the area lies inside the plane when it is moved by (dx, dy).
  [[nodiscard]] constexpr bool holds(const Region& area, int dx, int dy) const {
    return area.x + dx >= 0 && area.y + dy >= 0 && area.x + area.width + dx <= width &&
           area.y + area.height + dy <= height;
  }
};

// Returns the area of one of a tile's blocks, which is empty if the block lies beyond the plane.
constexpr Region blockArea(const Region& tile, int block) {
  const int x = block % kBlocksAcross * kBlockSide;
  const int y = block / kBlocksAcross * kBlockSide;
  return {tile.x + x, tile.y + y, min(kBlockSide, tile.width - x), min(kBlockSide, tile.height - y)};
}

// Returns the words of a tile's row that are never coded, because they are covered or lie beyond the plane.
constexpr uint64_t closedWords(const Region& tile, const TileMask* covered, int y) {
  if (y >= tile.height) return ~uint64_t{0};
  return ~bitRange(0, tile.width) | (covered != nullptr ? (*covered)[y] : 0);
}

}  // namespace rdv::screen
