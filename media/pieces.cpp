#include "media/pieces.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace rdv {

void inPieces(size_t count, size_t bytes, const std::function<void(size_t first, size_t end)>& work) {
  constexpr size_t kMostPieces = 6;
  constexpr size_t kLeastBytes = size_t{512} << 10;
  const auto threads = static_cast<size_t>(tbb::this_task_arena::max_concurrency());
  const size_t pieces = std::min({threads / 2, bytes / kLeastBytes, kMostPieces});
  if (pieces <= 1) {
    work(0, count);
    return;
  }
  tbb::parallel_for(size_t{0}, pieces,
                    [&](size_t piece) { work(count * piece / pieces, count * (piece + 1) / pieces); });
}

}  // namespace rdv
