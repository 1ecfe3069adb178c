#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

namespace rdv {

// Lets threads take turns at work that needs much memory, so that the work which runs at once stays within a total.
class MemoryBudget {
 public:
  explicit MemoryBudget(uint64_t bytes) : total_(bytes), free_(bytes) {}

  // Waits until this many bytes are free, and holds them while the work runs. Work that needs more than the total runs
  // alone.
  void run(uint64_t bytes, const std::function<void()>& work);

 private:
  uint64_t total_;
  std::mutex turn_;  // The thread that is next holds this while it waits, so that smaller work cannot overtake it.
  std::mutex mutex_;
  std::condition_variable freed_;
  uint64_t free_;
};

}  // namespace rdv
