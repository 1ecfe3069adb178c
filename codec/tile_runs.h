#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "codec/tiles.h"

namespace rdv {

// Tiles that lie side by side: long enough for memory to stream, short enough to stay in a core's cache.
struct TileRun {
  int first = 0;
  int count = 0;
};

std::vector<TileRun> tileRuns(const Geometry& geometry);

// Calls `work` with 0 to count - 1 on the threads of the current arena, each index as a task of its own.
void parallelFor(size_t count, const std::function<void(size_t)>& work);

// As parallelFor if the work moves enough bytes to pay for waking threads, else on this thread.
void spreadIfLarge(size_t bytes, size_t count, const std::function<void(size_t)>& work);

// How many threads parallelFor can use.
int threadCount();

}  // namespace rdv
