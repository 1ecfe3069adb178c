#include "core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace rdv {
namespace {

constexpr size_t kBytesWorthAThread = size_t{512} << 10;

}  // namespace

int threadCount() {
  const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(static_cast<int>(allowed), tbb::this_task_arena::max_concurrency());
}

ThreadArena::ThreadArena(int threads)
    : arena_(std::make_shared<tbb::task_arena>(threads > 0 ? std::min(threads, threadCount()) : threadCount())) {}

void ThreadArena::run(const std::function<void()>& work) const {
  static_cast<tbb::task_arena*>(arena_.get())->execute(work);
}

void parallelFor(size_t count, const std::function<void(size_t)>& work) {
  if (count == 1) {
    work(0);
    return;
  }
  tbb::parallel_for(size_t{0}, count, work, tbb::simple_partitioner());
}

void spreadIfLarge(size_t bytes, size_t count, const std::function<void(size_t)>& work) {
  if (bytes >= kBytesWorthAThread) {
    parallelFor(count, work);
    return;
  }
  for (size_t i = 0; i < count; ++i) work(i);
}

void inPieces(size_t count, size_t bytes, const std::function<void(size_t first, size_t end)>& work) {
  constexpr size_t kMaxPieces = 6;
  const size_t pieces =
      std::clamp<size_t>(std::min<size_t>(threadCount() / 2, bytes / kBytesWorthAThread), 1, kMaxPieces);
  parallelFor(pieces, [&](size_t piece) { work(count * piece / pieces, count * (piece + 1) / pieces); });
}

}  // namespace rdv
