#pragma once

#include "tests/reference/archive/frame.h"

// Follows docs/format/archive.md, "The map".
namespace rdv::reference::archive {

enum Mode : uint8_t { kExact, kDrawing, kPhoto };

// The default is an unchanged block.
struct Block {
  Base base;
  Mode mode = kExact;

  [[nodiscard]] bool coded() const { return mode != kExact; }
  [[nodiscard]] bool unchanged() const { return !coded() && base.still(); }
};

struct Map {
  Grid<int> changed;  // 1 for each tile that has changed
  Grid<Block> blocks;
};

// The planes that motion vectors point into. One that holds no plane is empty, as all are during a key frame.
struct References {
  Image previous;
  std::vector<Image> slots;

  [[nodiscard]] bool available(const Base& base) const;
  // Returns the word that an available base gives this place.
  [[nodiscard]] uint32_t word(const Shape& shape, const Base& base, int x, int y) const;
};

struct MapState {
  Map last;
  Grid<int> history;
  std::vector<Base> recent;
};

// Reads a plane's map, which becomes `state.last`.
const Map& readMap(Frame& frame, bool key, const References& references, MapState& state);

}  // namespace rdv::reference::archive
