#pragma once

#include <atomic>
#include <vector>

#include "codec/screen/decode/segments.h"
#include "core/runtime/runtime.h"

// The memory in which the CPU decoder keeps the symbols of one plane of one frame.
namespace rdv::screen {

// What only a tile with coded or covered words needs.
struct alignas(64) TileWords {
  TileDetail detail;
  TileMask linkStarts;  // see copy_links.h
};

class PlaneSymbolBuffer {
 public:
  explicit PlaneSymbolBuffer(int tiles);

  // Makes all tiles unchanged and untouched.
  void clear();

  // The result has no `details`, for which `words` stands in.
  [[nodiscard]] PlaneSymbols symbols() { return {maps.data(), touched.data(), masks(), nullptr}; }
  [[nodiscard]] TileMask* covered(int tile) const { return touched[tile] != 0 ? &masks()[tile] : nullptr; }

  // Gives the tile memory for its words, unless it has some. Few tiles need any, and those of each frame get the same
  // memory, which therefore stays in the cache. It may be called for different tiles at once.
  TileWords& addWords(int tile);
  [[nodiscard]] TileWords& words(int tile) const { return *words_[tile]; }

  std::vector<TileMap> maps;
  std::vector<uint8_t> changed;  // 1 for each tile that is not unchanged, which is faster to scan than `maps`
  std::vector<uint8_t> touched;
  std::vector<uint8_t> waits;  // 1 for each tile that may copy words from its own frame, once all else is painted

 private:
  [[nodiscard]] TileMask* masks() const { return reinterpret_cast<TileMask*>(covered_.get()); }

  Block covered_;
  std::vector<TileWords*> words_;  // for each tile
  Block pool_;
  std::atomic<size_t> used_ = 0;  // of the pool
};

}  // namespace rdv::screen
