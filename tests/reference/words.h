#pragma once

#include "tests/reference/symbols.h"

namespace rdv::reference {

// screen-segments.md, "Cells" and "Words", for the tiles of one segment.
class WordReader {
 public:
  WordReader(Symbols& in, const State& state, const Frame& frame) : in_(in), state_(state), frame_(frame) {}

  // The tile must have its blocks.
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
