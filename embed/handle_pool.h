#pragma once

#include <optional>

#include "platform/threads/worker_pool.h"

namespace rdv::embed {

// The threads of a reader or a writer. Handles that ask for 0 threads share one pool of all cores, so that a
// program with a hundred open files does not have a hundred pools. Any other handle has a pool of its own.
class HandlePool {
 public:
  explicit HandlePool(int threads) {
    if (threads > 0) own_.emplace(poolSizeFor(threads));
  }

  Runtime runtime() {
    static auto* const kShared = new WorkerPool(coreCount());  // It is never destroyed, since exit handlers may use it.
    return own_ ? own_->runtime() : kShared->runtime();
  }

 private:
  std::optional<WorkerPool> own_;
};

}  // namespace rdv::embed
