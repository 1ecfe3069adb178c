// A codec often has only 20 microseconds of work in a frame, which is less than it takes to wake a thread. So workers
// spin for a moment before they sleep. A worker moves between three states:
//
//   helping   It is attached to one group, and runs its loops and tasks. It leaves when that group has been idle for
//             kGroupSpinTime, or as soon as it is idle while another group lacks workers.
//   spinning  It polls the list of groups that have asked for workers, for at most kPoolSpinTime.
//   sleeping  It waits on a condition variable.
//
// A group that asks for more workers than are spinning wakes or starts two, and each worker that takes a request does
// the same. The cost of waking is thus spread over a tree of threads, and the group's own thread can begin its work.
//
// No request is overlooked. The asker raises `requests_` and then reads `sleeping_`; a worker raises `sleeping_` and
// then reads `requests_`. These operations are sequentially consistent, so at least one of the two sees the other.
#include "platform/threads/worker_pool.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/memory.h"
#include "platform/signals_blocked.h"
#include "platform/threads/fork.h"
#include "platform/threads/work_queue.h"

namespace rdv {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kGroupSpinTime{60};
constexpr std::chrono::microseconds kPoolSpinTime{200};
constexpr size_t kWakeFanOut = 2;

// What a group shares with its workers. They hold references to it, so the group need not wait for them to leave.
struct SharedGroup {
  SharedGroup(size_t slots, const Runtime& ownersRuntime) : queue(slots), runtime(ownersRuntime) {}

  WorkQueue queue;
  Runtime runtime;
  std::atomic<size_t> workers = 0;   // the workers that are helping, or have been asked for
  std::atomic<size_t> requests = 0;  // the workers that have been asked for and have not come yet
  std::atomic<bool> closed = false;
};

}  // namespace

// The threads of a pool in one process.
class WorkerPool::Workers {
 public:
  explicit Workers(size_t maxWorkers) : maxWorkers_(maxWorkers) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    wakeUp_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] bool areInThisProcess() const { return generation_ == forkGeneration(); }

  // Asks for as many workers as the group lacks to have `wanted`.
  void request(const std::shared_ptr<SharedGroup>& group, size_t wanted) noexcept {
    if (group->workers >= wanted) return;
    try {
      const std::scoped_lock lock(requestLock_);
      const size_t lacking = wanted - std::min<size_t>(wanted, group->workers);
      if (lacking > 0 && group->requests == 0) askingGroups_.push_back(group);
      group->workers += lacking;
      group->requests += lacking;
      requests_ += lacking;
    } catch (const std::bad_alloc&) {
      return;  // The work has been handed out, and gets done without more workers.
    }
    recruit();
  }

  void withdrawRequests(const std::shared_ptr<SharedGroup>& group) noexcept {
    if (group->requests == 0) return;
    const std::scoped_lock lock(requestLock_);
    requests_ -= group->requests.exchange(0);
    std::erase(askingGroups_, group);
  }

 private:
  // Wakes or starts workers for the requests that the spinning ones cannot cover.
  void recruit() noexcept {
    for (size_t recruited = 0; recruited < kWakeFanOut && requests_ > spinning_ + recruited; ++recruited) {
      if (sleeping_ == 0 && allStarted_) return;
      const std::scoped_lock lock(mutex_);
      sleeping_ > 0 ? wakeUp_.notify_one() : startWorker();
    }
  }

  // The caller holds `mutex_`.
  void startWorker() noexcept {
    if (allStarted_ || stopping_) return;
    try {
      const SignalsBlocked blocked;
      threads_.emplace_back(&Workers::run, this, threads_.size() + 1);
      allStarted_ = threads_.size() == maxWorkers_;
    } catch (const std::exception&) {
      allStarted_ = true;  // The system allows no more threads, or has no memory for their stacks.
    }
  }

  void run(size_t slot) {
    while (!stopping_) {
      if (const std::shared_ptr<SharedGroup> group = spinForRequest()) {
        recruit();
        help(*group, slot);
        continue;
      }
      std::unique_lock lock(mutex_);
      ++sleeping_;
      wakeUp_.wait(lock, [this] { return requests_ > 0 || stopping_; });
      --sleeping_;
    }
  }

  std::shared_ptr<SharedGroup> spinForRequest() {
    std::shared_ptr<SharedGroup> group;
    ++spinning_;
    const Clock::time_point deadline = Clock::now() + kPoolSpinTime;
    spinUntil([&] { return (group = takeRequest()) || stopping_ || Clock::now() > deadline; });
    --spinning_;
    return group;
  }

  // The groups that ask take turns.
  std::shared_ptr<SharedGroup> takeRequest() {
    if (requests_ == 0) return nullptr;
    const std::scoped_lock lock(requestLock_);
    if (askingGroups_.empty()) return nullptr;
    std::ranges::rotate(askingGroups_, askingGroups_.begin() + 1);
    std::shared_ptr<SharedGroup> group = askingGroups_.back();
    --requests_;
    if (--group->requests == 0) askingGroups_.pop_back();
    return group;
  }

  void help(SharedGroup& group, size_t slot) {
    const RuntimeScope scope(group.runtime);
    uint32_t loopsSeen = group.queue.loopsStarted() - 1;
    for (Clock::time_point lastBusy = Clock::now(); !group.closed;) {
      if (const uint32_t loops = group.queue.loopsStarted(); loops != loopsSeen) {
        loopsSeen = loops;
        group.queue.joinLoop(slot);
      } else if (!group.queue.runOneTask()) {
        const bool neededElsewhere = requests_ > group.requests + spinning_;
        if (neededElsewhere || Clock::now() - lastBusy > kGroupSpinTime) break;
        cpuRelax();
        continue;
      }
      lastBusy = Clock::now();
    }
    --group.workers;
    // A loop that has started just now still counted on this worker, and has asked for no other.
    group.queue.joinLoop(slot);
  }

  const uint32_t generation_ = forkGeneration();
  const size_t maxWorkers_;

  alignas(kCacheLineBytes) std::atomic<size_t> requests_ = 0;  // the sum of the requests of all groups
  std::atomic<bool> stopping_ = false;

  alignas(kCacheLineBytes) SpinLock requestLock_;
  std::vector<std::shared_ptr<SharedGroup>> askingGroups_;

  alignas(kCacheLineBytes) std::atomic<size_t> spinning_ = 0;

  // The mutex guards all changes to these.
  alignas(kCacheLineBytes) std::mutex mutex_;
  std::condition_variable wakeUp_;
  std::atomic<size_t> sleeping_ = 0;
  std::atomic<bool> allStarted_ = false;
  std::vector<std::thread> threads_;
};

class WorkerPool::Group final : public TaskGroup {
 public:
  explicit Group(WorkerPool& pool) : pool_(pool) { attach(currentRuntime()); }
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() override {
    shared_->closed = true;
    if (workers_->areInThisProcess()) workers_->withdrawRequests(shared_);
  }

  [[nodiscard]] size_t threads() const override { return pool_.threads(); }

  void forEach(size_t count, const LoopBody& body) override {
    if (count == 1) body(0);
    if (count <= 1) return;
    queue().startLoop(count, body);
    workers_->request(shared_, std::min(count, threads()) - 1);
    shared_->queue.finishLoop();
  }

  void post(uint64_t order, Task task) override {
    const size_t openTasks = queue().post(order, std::move(task));
    workers_->request(shared_, std::min(openTasks, threads() - 1));
  }

  void runUntil(const std::function<bool()>& done) override { queue().runUntil(done); }

  void cancel() noexcept override {
    if (workers_->areInThisProcess()) shared_->queue.cancel();
  }

 private:
  void attach(const Runtime& runtime) {
    shared_ = std::make_shared<SharedGroup>(threads(), runtime);
    workers_ = &pool_.workersOfThisProcess();
  }

  // In a forked child the old state counts workers that do not exist, and one of those may have held its lock.
  WorkQueue& queue() {
    if (!workers_->areInThisProcess()) attach(shared_->runtime);
    return shared_->queue;
  }

  WorkerPool& pool_;
  Workers* workers_ = nullptr;
  std::shared_ptr<SharedGroup> shared_;
};

int coreCount() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));  // There are more than the set can hold.
}

int poolSizeFor(int requestedThreads) {
  return requestedThreads > 0 ? std::min(requestedThreads, coreCount()) : coreCount();
}

WorkerPool::WorkerPool(int threads) : threads_(std::max(threads, 1)), workers_(new Workers(threads_ - 1)) {}

WorkerPool::~WorkerPool() {
  if (workers_.load()->areInThisProcess()) delete workers_.load();
}

std::unique_ptr<TaskGroup> WorkerPool::makeGroup() {
  return threads_ == 1 ? serialScheduler().makeGroup() : std::make_unique<Group>(*this);
}

Runtime WorkerPool::runtime() { return {this, allocatePages}; }

// The parent's Workers are never freed in a child. Their threads cannot be joined, and their locks may be held.
WorkerPool::Workers& WorkerPool::workersOfThisProcess() {
  Workers* current = workers_;
  if (current->areInThisProcess()) return *current;
  auto fresh = std::make_unique<Workers>(threads_ - 1);
  return workers_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
}

}  // namespace rdv
