#pragma once

#include <cstdint>
#include <vector>

#include "codec/screen/format/pixel_rules.h"

// The types that describe a frame of the `archive` codec, which docs/format/archive.md defines.
//
// As in `screen`, a plane is cut into blocks of 16x16 words, and each block starts from a base, which is a flat colour
// or a motion vector. The words of the blocks whose base is not exact are coded in raster order by adaptive models.
namespace rdv::archive {

using screen::Base;
using screen::Channel;
using screen::Channels;
using screen::foldSign;
using screen::kBlocksAcross;
using screen::kBlockSide;
using screen::kFirstSlot;
using screen::kMaxReferenceSlots;
using screen::kPreviousFrame;
using screen::kReferences;
using screen::unfoldSign;

// Says which model codes a block's words. A drawing is text, a user interface or anything else whose colours recur.
enum class Mode : uint8_t { kExact, kDrawing, kPhoto };

struct Block {
  Base base = Base::still();
  Mode mode = Mode::kExact;

  [[nodiscard]] bool isUnchanged() const { return mode == Mode::kExact && base == Base::still(); }
};

// The blocks of a plane, in raster order.
struct BlockMap {
  explicit BlockMap(const PlaneGeometry& plane)
      : width(plane.width),
        height(plane.height),
        columns(divideUp(width, kBlockSide)),
        rows(divideUp(height, kBlockSide)),
        tilesX(plane.tilesX),
        blocks(static_cast<size_t>(columns) * rows),
        changedTiles(plane.tiles()) {}

  [[nodiscard]] Block& at(int column, int row) { return blocks[row * columns + column]; }
  [[nodiscard]] const Block& at(int column, int row) const { return blocks[row * columns + column]; }
  // Returns an unchanged block for a place beyond the plane.
  [[nodiscard]] Block near(int column, int row) const {
    return column >= 0 && column < columns && row >= 0 ? at(column, row) : Block{};
  }
  [[nodiscard]] int tileOf(int column, int row) const { return row / kBlocksAcross * tilesX + column / kBlocksAcross; }
  [[nodiscard]] Region area(int column, int row) const {
    return intersection({column * kBlockSide, row * kBlockSide, kBlockSide, kBlockSide}, {0, 0, width, height});
  }
  // Calls visit(column, row) for each block of the changed tiles, in raster order.
  template <class Visit>
  void forChangedBlocks(const Visit& visit) const {
    for (int row = 0; row < rows; ++row) {
      for (int first = 0; first < columns; first += kBlocksAcross) {
        if (changedTiles[tileOf(first, row)] == 0) continue;
        for (int column = first; column < std::min(first + kBlocksAcross, columns); ++column) visit(column, row);
      }
    }
  }

  int width;
  int height;
  int columns;
  int rows;
  int tilesX;
  std::vector<Block> blocks;
  std::vector<uint8_t> changedTiles;  // All blocks of the other tiles are unchanged.
};

// Neighbouring words of one row whose blocks have the same mode.
struct Span {
  int y = 0;
  int first = 0;
  int end = 0;
};

// A plane of 32-bit words that something else owns.
struct WordView {
  const uint32_t* words = nullptr;
  ptrdiff_t stride = 0;

  [[nodiscard]] const uint32_t* at(int x, int y) const { return words + y * stride + x; }
  [[nodiscard]] WordView from(const Region& area) const { return {at(area.x, area.y), stride}; }
};

inline constexpr int kMinTableBits = 10;
inline constexpr int kMaxTableBits = 22;

// What a key frame states for its group. The effort chooses these.
struct GroupSettings {
  int tableBits = kMinTableBits;  // log2 of the entries in each of the drawing model's tables
  int slots = 0;                  // the number of reference slots
  int sureBits = 0;               // A word takes the short way if it misses less than once in 2^sureBits times.
  int lessonBits = 0;             // In bands, a photo's predictors learn from one pair of rows in 2^lessonBits.

  bool operator==(const GroupSettings&) const = default;
};

// Packs the flags into a number, with the first in the highest bit.
template <class... Flags>
constexpr int packBits(Flags... flags) {
  int bits = 0;
  ((bits = bits * 2 + static_cast<int>(flags)), ...);
  return bits;
}

constexpr int channelOf(uint32_t word, const Channel& channel) {
  return static_cast<int>(word >> channel.shift & channel.mask);
}

// Hashes two 32-bit values. The seed keeps the hashes of different uses apart.
constexpr uint64_t hashOf(uint32_t a, uint32_t b, uint32_t seed) {
  const uint64_t hash = ((uint64_t{a} << 32 | b) + seed) * 0x9E3779B97F4A7C15;
  return (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
}
constexpr uint32_t shortHashOf(uint32_t a, uint32_t b) { return static_cast<uint32_t>(hashOf(a, b, 0) >> 32); }

}  // namespace rdv::archive
