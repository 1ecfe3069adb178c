#pragma once

#include <atomic>
#include <cstddef>
#include <thread>

// Busy waiting, for waits that are usually much shorter than the 50 microseconds that waking a thread takes.
namespace rdv {

// Data that different threads write lies at least this far apart.
inline constexpr size_t kCacheLineBytes = 64;

// Tells the core that this is a spin loop, so that its other hardware thread runs at full speed.
inline void cpuRelax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

// Spins until the condition holds. After a short while it yields between tries, because the thread that it waits for
// may have lost its core to this one.
template <class Condition>
void spinUntil(const Condition& condition) {
  constexpr int kSpinsBeforeYielding = 1000;
  for (int spins = 0; !condition();) {
    if (spins == kSpinsBeforeYielding) {
      std::this_thread::yield();
    } else {
      ++spins;
      cpuRelax();
    }
  }
}

class SpinLock {
 public:
  void lock() {
    spinUntil([this] {
      return !locked_.load(std::memory_order_relaxed) && !locked_.exchange(true, std::memory_order_acquire);
    });
  }
  void unlock() { locked_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> locked_ = false;
};

}  // namespace rdv
