#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/decode/segments.h"

// Resolves block copies for the CPU decoder. Each covered word gets a link to its source. A copy within the frame may
// read a word that is itself covered, so such chains are shortened until every link leads to another frame or to an
// uncovered word. This needs no picture, so it is done for many frames at once, and the tiles of a frame can then be
// copied in any order.
namespace rdv::screen {

class CopyLinks {
 public:
  // Fills the symbols' `touched` and `covered`, and puts the links into the values of covered words.
  void build(const PlaneSize& size, std::span<const BlockCopy> copies, const PlaneSymbols& symbols);

  // Returns whether the tile may copy words from its own frame, which has to wait until all else is painted.
  [[nodiscard]] bool waits(int tile) const { return waits_[tile] != 0; }

 private:
  void cover(const PlaneSize& size, const BlockCopy& copy, const PlaneSymbols& symbols);
  void shorten(const PlaneSize& size, const PlaneSymbols& symbols) const;

  std::vector<uint8_t> waits_;
};

// Copies the tile's covered words that come from other frames, or those that come from its own.
void paintCovered(const PlaneStore& store, const Region& tile, const TileMask& covered, const TileDetail& detail,
                  bool withinFrame);

}  // namespace rdv::screen
