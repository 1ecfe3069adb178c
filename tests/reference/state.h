#pragma once

#include <optional>

#include "tests/reference/channels.h"
#include "tests/reference/tables.h"

// The data that the parts of the `screen` reference decoder and its generator share: the state that a plane keeps from
// frame to frame (docs/format/screen.md, "State"), and the parsed contents of one packet.
namespace rdv::reference {

struct State {
  Shape shape;
  Channels channels;
  Image previous;
  std::vector<Image> slots;  // the reference slots, each empty until it is filled
  std::vector<uint32_t> palette;
  std::vector<Table> tables;
  std::vector<uint32_t> colourCache;  // the context colour cache

  [[nodiscard]] const Image& picture(int reference) const {
    return reference == 1 ? previous : slots.at(reference - 2);
  }
  [[nodiscard]] bool available(int reference) const {
    return reference == 0 || (reference < 2 + std::ssize(slots) && !picture(reference).empty());
  }
};

struct TableUpdate {
  int context = 0;
  std::vector<int> levels;
};

struct TileSegment {
  int first = 0;
  int tiles = 0;
  size_t length = 0;
};

// One plane's header (docs/format/screen-header.md).
struct Header {
  bool key = false;
  bool changed = true;
  int slots = 0;
  std::optional<uint32_t> live;
  uint32_t constants = 0;
  std::optional<int> keptSlot;
  std::vector<MotionVector> vectors;
  bool emptiesPalette = false;
  std::vector<std::vector<uint64_t>> keyRuns;
  std::vector<TableUpdate> updates;
  int copies = 0;
  std::vector<size_t> copySegmentLengths;
  std::vector<TileSegment> tileSegments;
};

struct BlockCopy {
  Area area;
  MotionVector vector;
};

enum class Mode : uint8_t { kExact, kClasses, kRaw, kPhoto };

// The defaults are those of a block in an unchanged tile.
struct Block {
  Base base;
  Mode mode = Mode::kExact;
  int origin = 2;
  int predictor = 0;
  bool overBase = false;
};

enum class WordKind : uint8_t { kNotCoded, kRaw, kPhoto, kBase, kLeft, kAbove, kCached, kColour, kFresh };

struct Word {
  WordKind kind = WordKind::kNotCoded;
  uint32_t value = 0;      // of a raw word or a colour
  PerChannel residuals{};  // of a photo word or a fresh one

  [[nodiscard]] bool literal() const { return kind >= WordKind::kCached; }
};

enum class TileKind : uint8_t { kUnchanged, kUniform, kMixed };

struct Tile {
  Area area;
  TileKind kind = TileKind::kUnchanged;
  Grid<Block> blocks{4, 4};
  Grid<Word> words;  // empty unless the tile is mixed
};

// One plane of one frame, between reading and painting.
struct Frame {
  Header header;
  int oldColours = 0;
  int newColours = 0;
  std::vector<BlockCopy> copies;
  int64_t copyArea = 0;
  Grid<int> owners;  // for each word, the index of the last block copy that covers it, or -1
  std::vector<Tile> tiles;

  [[nodiscard]] bool covered(int x, int y) const { return owners(x, y) >= 0; }
  [[nodiscard]] bool closed(int x, int y) const { return !owners.has(x, y) || covered(x, y); }
  // Returns whether any word of the area is covered.
  [[nodiscard]] bool touched(const Area& area) const {
    bool any = false;
    area.forEach([&](int x, int y) { any = any || covered(x, y); });
    return any;
  }
};

}  // namespace rdv::reference
