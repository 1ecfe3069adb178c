#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/screen/decode/plane_store.h"
#include "codec/screen/decode/segments.h"

namespace rdv::screen {

// The visible parts of a plane's rectangles, as runs within rows of tiles, so that no word is copied twice.
class RectRuns {
 public:
  // Also fills the symbols' `touched` and `covered`.
  void build(const PlaneSize& size, std::span<const Rect> rects, const PlaneSymbols& symbols);

  // Those from other frames. Different tiles may be painted at once.
  void paintTile(const PlaneStore& store, int tile) const;
  // Those within the frame, in raster order, once all else is painted.
  void resolve(const PlaneStore& store) const;
  [[nodiscard]] bool waits(int tile) const { return !waits_.empty() && waits_[tile] != 0; }

 private:
  struct Run {
    uint16_t x;
    uint16_t y;
    uint32_t length;
    Vector vector;
  };

  std::vector<Run> found_;
  std::vector<Run> across_;  // by tile
  std::vector<uint32_t> tileStarts_;
  std::vector<Run> within_;  // in raster order
  std::vector<uint32_t> rowStarts_;
  std::vector<uint8_t> waits_;
};

}  // namespace rdv::screen
