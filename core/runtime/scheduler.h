#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

// The interface through which the core runs work in parallel. The core starts no threads of its own: a native program
// supplies a WorkerPool (platform/threads/worker_pool.h), and one without threads uses `serialScheduler`.
namespace rdv {

// Runs a series of parallel loops, and background tasks in the gaps between them. The thread that makes the calls takes
// part in the work, so all of it gets done even if no other thread ever helps.
//
// Calls come from one thread at a time. Only `post` may also be called from within a task.
class TaskGroup {
 public:
  using LoopBody = std::function<void(size_t index)>;
  using Task = std::function<void()>;

  virtual ~TaskGroup() = default;

  // Returns how many threads may work at once, counting the caller.
  [[nodiscard]] virtual size_t threads() const = 0;

  // Calls `body` with 0 to count - 1, and returns when all calls have ended. It rethrows the first exception.
  virtual void forEach(size_t count, const LoopBody& body) = 0;

  // Queues a task, which runs when a thread has no loop to work on. Tasks with a lower `order` start first.
  virtual void post(uint64_t order, Task task) = 0;
  // Runs tasks until `done` returns true. One of the tasks must make it true. It rethrows the first exception of any
  // task.
  virtual void runUntil(const std::function<bool()>& done) = 0;
  // Drops the queued tasks and any exception, and returns once no task is running.
  virtual void cancel() noexcept = 0;
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Returns how many threads may work at once, counting the caller.
  [[nodiscard]] virtual size_t threads() const = 0;
  // The group must not outlive the scheduler. This may be called from any thread.
  virtual std::unique_ptr<TaskGroup> makeGroup() = 0;
};

// Runs everything on the calling thread.
Scheduler& serialScheduler();

}  // namespace rdv
