#pragma once

#include <cstddef>
#include <functional>
#include <memory>

// Loops over the threads of the caller's TBB arena.
namespace rdv {

// How many threads they can use.
int threadCount();

// An arena of at most that many threads; 0 is as many as the caller's.
class ThreadArena {
 public:
  explicit ThreadArena(int threads);
  // On this thread.
  void run(const std::function<void()>& work) const;

 private:
  std::shared_ptr<void> arena_;
};

// Calls `work` with 0 to count - 1, each index as a task of its own.
void parallelFor(size_t count, const std::function<void(size_t)>& work);

// As parallelFor if the work moves enough bytes to pay for waking threads, else on this thread.
void spreadIfLarge(size_t bytes, size_t count, const std::function<void(size_t)>& work);

// Calls work(first, end) for a few parts of 0 to `count`. It is for copies that run beside a codec, so it leaves half
// the threads alone, and takes no more than fill the memory's bandwidth.
void inPieces(size_t count, size_t bytes, const std::function<void(size_t first, size_t end)>& work);

}  // namespace rdv
