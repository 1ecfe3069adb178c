#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "core/runtime/runtime.h"

namespace rdv {

// Returns the number of cores that this process may run on.
int coreCount();
// Turns the number of threads that a user has asked for into the size of a pool. 0 stands for one thread for each core.
int poolSizeFor(int requestedThreads);

// The scheduler of native programs: a pool of worker threads that help whichever TaskGroups have work.
//
// Workers only add speed, since a group's own thread does whatever they leave, and no group ever waits for a worker to
// arrive. So the pool works on with fewer threads if the system refuses to start one. In a forked child, which has none
// of the workers, it starts new ones. Groups that were idle at the fork() work there too.
class WorkerPool final : public Scheduler {
 public:
  // `threads` counts the caller. The workers start when they are first needed, and block all signals.
  explicit WorkerPool(int threads);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() override;

  [[nodiscard]] size_t threads() const override { return threads_; }
  std::unique_ptr<TaskGroup> makeGroup() override;

  // Returns a runtime with these threads and the allocator of platform/memory.h.
  Runtime runtime();

 private:
  class Group;
  class Workers;

  Workers& workersOfThisProcess();

  size_t threads_;
  std::atomic<Workers*> workers_;  // It is owned, except that a forked child abandons its parent's.
};

// Gives the calling thread a pool of its own for as long as this exists.
class PoolScope {
 public:
  explicit PoolScope(int threads) : pool_(threads), scope_(pool_.runtime()) {}

 private:
  WorkerPool pool_;
  RuntimeScope scope_;
};

}  // namespace rdv
