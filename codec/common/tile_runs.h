#pragma once

#include <vector>

#include "codec/common/tiles.h"

// Groups neighbouring tiles into the tasks of the CPU encoders' parallel loops.
namespace rdv {

// Consecutive tiles in one row of tiles. Long runs are read faster from memory, and short ones keep more threads busy.
struct TileRun {
  int first = 0;
  int count = 0;
};

// Cuts each row of tiles into runs of about equal length, with at most `maxTiles` in each.
std::vector<TileRun> tileRuns(const Geometry& geometry, int maxTiles);

// Returns the bytes in one row of the run's words.
size_t runRowBytes(const Geometry& geometry, TileRun run);

}  // namespace rdv
