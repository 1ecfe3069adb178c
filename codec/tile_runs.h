#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "codec/tiles.h"

namespace rdv {

// Tiles that lie side by side: long enough for memory to stream, short enough to stay in a core's cache.
struct TileRun {
  int first = 0;
  int count = 0;
};

// Many threads get shorter runs, so that few of them wait for the last.
std::vector<TileRun> tileRuns(const Geometry& geometry);

// Calls `work` with 0 to count - 1 on the threads of the current arena, each index as a task of its own.
void parallelFor(size_t count, const std::function<void(size_t)>& work);

// A parallelFor for a loop that comes round for every frame. It gives an index to the thread that had it before,
// whose cache still holds its tiles.
class RecurringLoop {
 public:
  RecurringLoop();
  ~RecurringLoop();
  RecurringLoop(const RecurringLoop&) = delete;
  RecurringLoop& operator=(const RecurringLoop&) = delete;

  void run(size_t count, const std::function<void(size_t)>& work);

 private:
  struct Placement;
  std::unique_ptr<Placement> placement_;
};

// As parallelFor if the work moves enough bytes to pay for waking threads, else on this thread.
void spreadIfLarge(size_t bytes, size_t count, const std::function<void(size_t)>& work);

// How many threads parallelFor can use.
int threadCount();

}  // namespace rdv
