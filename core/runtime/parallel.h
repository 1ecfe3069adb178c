#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "core/runtime/scheduler.h"

// Parallel loops on the threads of the current runtime (core/runtime/runtime.h).
namespace rdv {

// Returns how many threads a loop can use, counting the caller.
int threadCount();

// Code that runs many short loops keeps a group, so that each thread finds the same part of the data in its cache.
std::unique_ptr<TaskGroup> makeTaskGroup();

// Calls `body` with 0 to count - 1, and rethrows the first exception once all calls have ended.
void parallelFor(size_t count, const TaskGroup::LoopBody& body);

// Works like parallelFor if the loop moves enough bytes to pay for waking threads, and otherwise runs on this thread.
void parallelForIfLarge(size_t bytes, size_t count, const TaskGroup::LoopBody& body);

// Splits 0 to `count` into a few ranges, and calls `body` for each in parallel. It is meant for copies that run beside
// a codec, so it uses at most half the threads. It never uses more than six, since more do not copy faster.
void parallelCopy(size_t count, size_t bytes, const std::function<void(size_t first, size_t end)>& body);

}  // namespace rdv
