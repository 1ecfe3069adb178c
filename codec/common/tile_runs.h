#pragma once

#include <vector>

#include "codec/common/tiles.h"

namespace rdv {

// Tiles that lie side by side: long runs let memory stream, and short ones keep many threads busy.
struct TileRun {
  int first = 0;
  int count = 0;
};

// Cuts each row of tiles into runs of about equal length.
std::vector<TileRun> tileRuns(const Geometry& geometry, int longest);

}  // namespace rdv
