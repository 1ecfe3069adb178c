#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "core/runtime/scheduler.h"
#include "platform/threads/spin.h"

// The work of one TaskGroup, which any number of threads take from: a parallel loop with range-based work stealing, and
// a priority queue of tasks. It knows nothing of where the threads come from.
//
// A loop's indices are split into one range for each slot. A thread takes indices from the front of its own slot's
// range, and then steals from the back of the others. It has the same slot in every loop, so it mostly gets the tiles
// that it had in the frame before, and finds them in its cache.
//
// Two pairs of atomic operations order the memory of a loop. Filling a range is a release and taking an index an
// acquire, which shows a thread the body and its inputs. Counting `unfinished_` down is a release and waiting for zero
// an acquire, which shows the owner all results. A loop cannot end while a thread holds one of its indices, so the body
// stays valid for that long. The tasks are guarded by a lock.
namespace rdv {

class WorkQueue {
 public:
  explicit WorkQueue(size_t slots) : ranges_(slots) {}

  // These are for the owner, which is the thread that calls the TaskGroup. It has slot 0.
  void startLoop(size_t count, const TaskGroup::LoopBody& body);
  void finishLoop();
  void runUntil(const std::function<bool()>& done);
  void cancel() noexcept;

  // The rest are for any thread. Exceptions are kept for the owner.
  //
  // Queues a task, and returns how many are then queued or running.
  size_t post(uint64_t order, TaskGroup::Task task);
  // Returns how many loops have been started, so that an idle thread can watch for the next.
  [[nodiscard]] uint32_t loopsStarted() const { return loopsStarted_.load(std::memory_order_acquire); }
  // Runs indices of the current loop until none is left to take.
  void joinLoop(size_t slot) noexcept;
  // Returns false if no task is queued.
  bool runOneTask() noexcept;

 private:
  class alignas(kCacheLineBytes) IndexRange {
   public:
    void fill(size_t first, size_t end);
    std::optional<size_t> take(bool fromFront);

   private:
    struct alignas(uint64_t) Bounds {
      uint32_t first;
      uint32_t end;
    };
    std::atomic<Bounds> bounds_{Bounds{0, 0}};
  };

  // Keeps the first of the exceptions that several threads may throw.
  class FirstError {
   public:
    void keepCurrent() noexcept;
    std::exception_ptr take() noexcept;
    void rethrow();

   private:
    std::atomic<bool> held_ = false;
    SpinLock lock_;
    std::exception_ptr error_;
  };

  struct QueuedTask {
    uint64_t order;
    TaskGroup::Task task;
  };

  TaskGroup::Task takeTask() noexcept;

  std::vector<IndexRange> ranges_;
  FirstError loopError_;
  FirstError taskError_;

  // Idle threads poll this cache line.
  alignas(kCacheLineBytes) std::atomic<uint32_t> loopsStarted_ = 0;
  std::atomic<size_t> queuedTasks_ = 0;
  const TaskGroup::LoopBody* body_ = nullptr;

  alignas(kCacheLineBytes) std::atomic<size_t> unfinished_ = 0;  // the current loop's indices that have not ended

  alignas(kCacheLineBytes) SpinLock taskLock_;
  std::vector<QueuedTask> tasks_;      // a heap with the lowest order on top
  std::atomic<size_t> openTasks_ = 0;  // the tasks that are queued or running
};

}  // namespace rdv
