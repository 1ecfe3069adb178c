#include "platform/threads/memory_budget.h"

#include <algorithm>

#include "platform/scope_exit.h"

namespace rdv {

void MemoryBudget::run(uint64_t bytes, const std::function<void()>& work) {
  const uint64_t held = std::min(bytes, total_);
  {
    const std::lock_guard turn(turn_);
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_ >= held; });
    free_ -= held;
  }
  const ScopeExit release([&] {
    const std::lock_guard lock(mutex_);
    free_ += held;
    freed_.notify_one();
  });
  work();
}

}  // namespace rdv
