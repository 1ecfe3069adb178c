#include "codec/tile_runs.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace rdv {

std::vector<TileRun> tileRuns(const Geometry& geometry) {
  const int longest = threadCount() > 4 ? 4 : 8;
  std::vector<TileRun> runs;
  for (int p = 0; p < geometry.planes; ++p) {
    const PlaneGeometry& plane = geometry.plane[p];
    for (int y = 0; y < plane.tilesY; ++y) {
      for (int x = 0; x < plane.tilesX; x += longest) {
        runs.push_back({plane.firstTile + y * plane.tilesX + x, std::min(longest, plane.tilesX - x)});
      }
    }
  }
  return runs;
}

void parallelFor(size_t count, const std::function<void(size_t)>& work) {
  if (count == 1) {
    work(0);
    return;
  }
  tbb::parallel_for(size_t{0}, count, work, tbb::simple_partitioner());
}

struct RecurringLoop::Placement {
  tbb::affinity_partitioner partitioner;
};

RecurringLoop::RecurringLoop() : placement_(std::make_unique<Placement>()) {}
RecurringLoop::~RecurringLoop() = default;

void RecurringLoop::run(size_t count, const std::function<void(size_t)>& work) {
  tbb::parallel_for(size_t{0}, count, work, placement_->partitioner);
}

void spreadIfLarge(size_t bytes, size_t count, const std::function<void(size_t)>& work) {
  constexpr size_t kLarge = size_t{512} << 10;
  if (bytes >= kLarge) {
    parallelFor(count, work);
    return;
  }
  for (size_t i = 0; i < count; ++i) work(i);
}

int threadCount() {
  const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(static_cast<int>(allowed), tbb::this_task_arena::max_concurrency());
}

}  // namespace rdv
