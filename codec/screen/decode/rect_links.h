#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/decode/segments.h"

namespace rdv::screen {

// Links each word under a plane's rectangles to a source that is under none. This needs no picture, so it is done
// for many frames at once, and leaves the tiles of a frame independent of each other.
class RectLinks {
 public:
  // Fills the symbols' `touched` and `covered`, and puts the links into the values of covered words.
  void build(const PlaneSize& size, std::span<const Rect> rects, const PlaneSymbols& symbols);

  // Whether the tile may have words from its own frame, which wait until all else is painted.
  [[nodiscard]] bool waits(int tile) const { return waits_[tile] != 0; }

 private:
  void cover(const PlaneSize& size, const Rect& rect, const PlaneSymbols& symbols);
  void shorten(const PlaneSize& size, const PlaneSymbols& symbols) const;

  std::vector<uint8_t> waits_;
};

// Copies the tile's covered words that come from other frames, or those that come from its own.
void paintCovered(const PlaneStore& store, const Area& tile, const TileMask& covered, const TileDetail& detail,
                  bool withinFrame);

}  // namespace rdv::screen
