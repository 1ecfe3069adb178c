#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace rdv {

// Runs a series of parallel loops that are too short for parallelFor, whose threads take tens of microseconds to find
// their work. A crew's threads come from the caller's TBB arena, but watch for the next loop for a moment before they
// go back. Each starts on the same share of every loop, so what it touched last time is still in its cache.
//
// One thread leads, and only `post` may be called from others.
class Crew {
 public:
  using Work = std::function<void(size_t index)>;
  using Chore = std::function<void()>;

  Crew();
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  [[nodiscard]] size_t size() const;

  // Calls `work` with 0 to count - 1, also on this thread. Rethrows the first exception once all calls have ended.
  void forEach(size_t count, const Work& work);

  // Chores are done whenever no loop needs a thread, those of the lowest rank first.
  void post(uint64_t rank, Chore chore);
  // Does chores until `ready`, which chores must make true. Rethrows the first exception of any chore.
  void helpUntil(const std::function<bool()>& ready);
  // Drops the chores that wait, and their exceptions, and returns once none is running.
  void dropChores() noexcept;

 private:
  class Board;
  std::unique_ptr<Board> board_;
};

}  // namespace rdv
