#pragma once

#include <cstdint>
#include <vector>

#include "codec/screen/decode/plane_symbols.h"

// Lists the work of painting one plane of one frame. It needs only the symbols, so the task that has read the last of
// them makes it, and the thread that leads the painting has little to do between frames.
namespace rdv::screen {

struct PaintPlan {
  struct NewRows {
    uint64_t mask;  // see findNewRows
    size_t first;   // among the new rows of the whole plane
  };

  void make(const PlaneSize& size, const PlaneSymbolBuffer& buffer, bool usesLanes);

  std::vector<int> tiles;        // all that are painted
  std::vector<NewRows> newRows;  // for each of `tiles`
  size_t newRowCount = 0;
  size_t laneTiles = 0;      // This many at the front of `tiles` are painted in SIMD lanes (lane_painter.h).
  std::vector<int> coded;    // the other tiles that have coded words, in rising order
  std::vector<int> waiting;  // the tiles with block copies from their own frame
};

// One changed plane of a frame, whose symbols have been read.
struct PlaneWork {
  const PlaneTask* task;
  const PlaneSymbolBuffer* symbols;
  const PaintPlan* plan;
};

}  // namespace rdv::screen
