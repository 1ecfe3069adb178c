#pragma once

#include "tests/reference/symbols.h"

// The part of the `screen` reference decoder that reads a mixed tile's cell flags and coded words, for tiles.cpp
// (docs/format/screen-segments.md, "Cells" and "Words", which also explains the bare numbers and one-letter names).
namespace rdv::reference {

// One reader serves all tiles of a segment, since some contexts carry over from tile to tile.
class WordReader {
 public:
  WordReader(Symbols& in, const State& state, const Frame& frame) : in_(in), state_(state), frame_(frame) {}

  // The bases and modes of the tile's blocks must have been read.
  void readCellsAndWords(Tile& tile);
  uint32_t readBaseColour();

 private:
  Grid<int> readCells(const Tile& tile);
  Word readClassWord(const Tile& tile, int x, int y);
  Word readLiteral(const Tile& tile, int x, int y);
  Word readFreshWord();
  Word readPhotoWord(const Tile& tile, int x, int y, bool overBase);
  uint32_t readRawWord();
  int readIndex(bool isNew, int context);
  int readResidual(Family family, int context, int channel);

  [[nodiscard]] uint32_t colour(bool isNew, int index) const;
  [[nodiscard]] bool closed(const Tile& tile, int x, int y) const;
  [[nodiscard]] int stateK(const Tile& tile, int x, int y) const;
  [[nodiscard]] int size(const Word& word, int channel) const;

  Symbols& in_;
  const State& state_;
  const Frame& frame_;
  int lastLiteral_ = 0;
  int lastIndex_ = 0;
};

}  // namespace rdv::reference
