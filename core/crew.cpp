#include "core/crew.h"

#include <oneapi/tbb/spin_mutex.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "core/parallel.h"

namespace rdv {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kCacheLine = 64;
constexpr std::chrono::microseconds kPatience{60};

void pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

// The thread that is waited for may have lost its core to this one.
template <class Ready>
void spinUntil(const Ready& ready) {
  constexpr int kSpinsBeforeYielding = 1000;
  for (int spins = 0; !ready();) {
    if (spins == kSpinsBeforeYielding) {
      std::this_thread::yield();
    } else {
      ++spins;
      pause();
    }
  }
}

// A range of a loop's indices. Its owner takes from the front, and other threads from the back.
class alignas(kCacheLine) Share {
 public:
  void fill(size_t first, size_t end) {
    range_.store({static_cast<uint32_t>(first), static_cast<uint32_t>(end)}, std::memory_order_release);
  }

  std::optional<size_t> take(bool own) {
    for (Range range = range_.load(std::memory_order_relaxed); range.first < range.end;) {
      const Range rest = own ? Range{range.first + 1, range.end} : Range{range.first, range.end - 1};
      if (range_.compare_exchange_weak(range, rest, std::memory_order_acquire)) return own ? range.first : rest.end;
    }
    return std::nullopt;
  }

 private:
  struct alignas(uint64_t) Range {
    uint32_t first;
    uint32_t end;
  };
  std::atomic<Range> range_{Range{0, 0}};
};

class FirstError {
 public:
  template <class Action>
  void guard(const Action& action) noexcept {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
      held_ = true;
    }
  }

  std::exception_ptr take() noexcept {
    if (!held_) return nullptr;
    const std::scoped_lock lock(mutex_);
    held_ = false;
    return std::exchange(error_, nullptr);
  }

  void rethrow() {
    if (const std::exception_ptr error = take()) std::rethrow_exception(error);
  }

 private:
  std::atomic<bool> held_ = false;
  std::mutex mutex_;
  std::exception_ptr error_;
};

}  // namespace

// Helpers only add speed: the leader does whatever they leave.
class Crew::Board {
 public:
  Board() = default;
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;
  ~Board() noexcept {
    dismissed_ = true;
    calls_.wait();
  }

  [[nodiscard]] size_t size() const { return shares_.size(); }

  void forEach(size_t count, const Work& work) {
    work_ = &work;
    unfinished_.store(count, std::memory_order_relaxed);
    for (size_t seat = 0; seat < size(); ++seat) {
      shares_[seat].fill((count * seat + size() - 1) / size(), (count * (seat + 1) + size() - 1) / size());
    }
    round_.fetch_add(1, std::memory_order_release);
    sendFor(count - 1);
    joinLoop();
    spinUntil([&] { return unfinished_.load(std::memory_order_acquire) == 0; });
    loopError_.rethrow();
  }

  void post(uint64_t rank, Chore chore) {
    {
      const std::scoped_lock lock(choreMutex_);
      chores_.push_back({rank, std::move(chore)});
      std::ranges::push_heap(chores_, std::greater(), &Posted::rank);
      ++openChores_;
      ++waitingChores_;
    }
    sendFor(openChores_);
  }

  void helpUntil(const std::function<bool()>& ready) {
    for (;;) {
      bool done = false;
      spinUntil([&] {
        choreError_.rethrow();
        done = ready();
        return done || waitingChores_ != 0;
      });
      if (done) return;
      doChore();
    }
  }

  void dropChores() noexcept {
    spinUntil([&] {
      while (takeChore()) --openChores_;
      return openChores_ == 0;
    });
    choreError_.take();
  }

 private:
  struct Posted {
    uint64_t rank;
    Chore chore;
  };

  void sendFor(size_t wanted) noexcept {
    for (size_t now = helpers_; now < std::min(wanted, size() - 1);) {
      if (!helpers_.compare_exchange_weak(now, now + 1)) continue;
      try {
        tbb::task_arena(tbb::task_arena::attach()).enqueue(calls_.defer([this] { help(); }));
      } catch (...) {  // the work is already out, and gets done without one more helper
        --helpers_;
        return;
      }
      ++now;
    }
  }

  void help() {
    uint32_t seen = round_ - 1;
    for (auto lastBusy = Clock::now(); !dismissed_;) {
      if (const uint32_t round = round_.load(std::memory_order_acquire); round != seen) {
        seen = round;
        joinLoop();
      } else if (!doChore()) {
        if (Clock::now() - lastBusy > kPatience) break;
        pause();
        continue;
      }
      lastBusy = Clock::now();
    }
    --helpers_;
  }

  // A loop cannot end while a thread holds one of its indices, so that thread may read work_.
  void joinLoop() {
    const auto seat = static_cast<size_t>(std::max(tbb::this_task_arena::current_thread_index(), 0));
    for (size_t i = 0; i < size() && unfinished_.load(std::memory_order_relaxed) != 0; ++i) {
      Share& share = shares_[(seat + i) % size()];
      size_t done = 0;
      for (; const std::optional<size_t> index = share.take(i == 0); ++done) {
        loopError_.guard([&] { (*work_)(*index); });
      }
      if (done != 0) unfinished_.fetch_sub(done, std::memory_order_release);
    }
  }

  Chore takeChore() {
    if (waitingChores_ == 0) return nullptr;
    const std::scoped_lock lock(choreMutex_);
    if (chores_.empty()) return nullptr;
    --waitingChores_;
    std::ranges::pop_heap(chores_, std::greater(), &Posted::rank);
    Chore chore = std::move(chores_.back().chore);
    chores_.pop_back();
    return chore;
  }

  bool doChore() {
    const Chore chore = takeChore();
    if (!chore) return false;
    choreError_.guard(chore);
    --openChores_;
    return true;
  }

  std::vector<Share> shares_ = std::vector<Share>(threadCount());
  FirstError loopError_;
  FirstError choreError_;
  std::atomic<size_t> helpers_ = 0;                                     // at work, or sent for
  tbb::task_group_context context_{tbb::task_group_context::isolated};  // so that no caller's failure cancels them
  tbb::task_group calls_{context_};
  // Idle helpers watch this line.
  alignas(kCacheLine) std::atomic<uint32_t> round_ = 0;
  std::atomic<size_t> waitingChores_ = 0;
  std::atomic<bool> dismissed_ = false;
  const Work* work_ = nullptr;
  alignas(kCacheLine) std::atomic<size_t> unfinished_ = 0;
  alignas(kCacheLine) tbb::spin_mutex choreMutex_;
  std::vector<Posted> chores_;          // a heap
  std::atomic<size_t> openChores_ = 0;  // waiting or running
};

Crew::Crew() : board_(std::make_unique<Board>()) {}
Crew::~Crew() = default;

size_t Crew::size() const { return board_->size(); }

void Crew::forEach(size_t count, const Work& work) {
  if (count > 1 && size() > 1) {
    board_->forEach(count, work);
    return;
  }
  for (size_t i = 0; i < count; ++i) work(i);
}

void Crew::post(uint64_t rank, Chore chore) { board_->post(rank, std::move(chore)); }

void Crew::helpUntil(const std::function<bool()>& ready) { board_->helpUntil(ready); }

void Crew::dropChores() noexcept { board_->dropChores(); }

}  // namespace rdv
