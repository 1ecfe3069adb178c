#include "core/runtime/parallel.h"

#include <algorithm>

#include "core/runtime/runtime.h"

namespace rdv {
namespace {

constexpr size_t kMinBytesPerThread = size_t{512} << 10;

}  // namespace

int threadCount() { return static_cast<int>(currentRuntime().scheduler->threads()); }

std::unique_ptr<TaskGroup> makeTaskGroup() { return currentRuntime().scheduler->makeGroup(); }

void parallelFor(size_t count, const TaskGroup::LoopBody& body) {
  if (count == 1) return body(0);
  makeTaskGroup()->forEach(count, body);
}

void parallelForIfLarge(size_t bytes, size_t count, const TaskGroup::LoopBody& body) {
  if (bytes >= kMinBytesPerThread) return parallelFor(count, body);
  for (size_t index = 0; index < count; ++index) body(index);
}

void parallelCopy(size_t count, size_t bytes, const std::function<void(size_t first, size_t end)>& body) {
  constexpr size_t kMaxRanges = 6;
  const size_t ranges =
      std::clamp<size_t>(std::min<size_t>(threadCount() / 2, bytes / kMinBytesPerThread), 1, kMaxRanges);
  parallelFor(ranges, [&](size_t range) { body(count * range / ranges, count * (range + 1) / ranges); });
}

}  // namespace rdv
