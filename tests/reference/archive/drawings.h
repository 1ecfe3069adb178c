#pragma once

#include "tests/reference/archive/frame.h"

// Follows docs/format/archive-drawings.md. literals.cpp has its section "Literals", and drawings.cpp the rest.
namespace rdv::reference::archive {

// An entry of a follower table.
struct Followers {
  struct Place {
    uint32_t colour = 0;
    int count = 0;
  };

  std::array<Place, 3> places{};
  int latest = 0;
  int check = 0;

  // Returns the place that holds the colour, or -1.
  [[nodiscard]] int find(uint32_t colour) const;
  void learn(uint32_t colour);
};

struct ShapeSample {
  uint32_t shape = 0;
  uint32_t colour = 0;
  uint32_t background = 0;
  uint32_t ink = 0;
};

struct Bucket {
  uint8_t check = 0;
  std::array<BitHistory, 16> histories{};  // number 0 is not used
};

// The state that all planes share.
struct DrawingState {
  DrawingState(int tableBits, int sureField);

  int sure;
  std::vector<HashTable<Followers>> followers;
  HashTable<std::array<BitHistory, 64>> shapeLines;
  HashTable<ShapeSample> shapeSamples;
  HashTable<std::array<Bucket, 2>> bucketPairs;
  uint32_t background = 0;
};

// The state that lasts for one plane of one frame.
struct Misses {
  explicit Misses(const Shape& shape) : outcomes(shape.width, shape.height), lastMiss(shape.height, -1024) {}

  Grid<uint8_t> outcomes;
  std::vector<int> lastMiss;  // for each row
};

// The word that is being decoded, and the words around it.
struct Site {
  Frame& frame;
  DrawingState& state;
  int x = 0;
  int y = 0;

  [[nodiscard]] uint32_t at(int dx, int dy) const { return itemAt(frame.words, x + dx, y + dy); }
  [[nodiscard]] uint32_t base(int dx = 0, int dy = 0) const { return itemAt(frame.bases, x + dx, y + dy); }

  uint32_t w = at(-1, 0);
  uint32_t n = at(0, -1);
  uint32_t ne = at(1, -1);
  uint32_t nw = at(-1, -1);
  uint32_t ww = at(-2, 0);
  uint32_t nn = at(0, -2);
};

void decodeDrawingSpan(Frame& frame, DrawingState& state, Misses& misses, const Span& span);

uint32_t findInk(const Site& site);
uint32_t decodeLiteral(const Site& site, uint32_t shape, uint32_t guess, std::span<const uint32_t> refused);

}  // namespace rdv::reference::archive
