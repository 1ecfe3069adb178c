// A thread of low priority that works in short steps on the latest request, and sleeps while there is none. It never
// uses the worker pool, which belongs to the decoder that plays.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "core/runtime/runtime.h"
#include "platform/threads/worker_thread.h"

namespace rdv::player {

// Declare it after all that its step uses.
template <class Request>
class BackgroundWorker {
 public:
  // Does a little work, and returns whether more is left. It is called once without a request when that is withdrawn.
  using Step = std::function<bool(const std::optional<Request>& request)>;

  explicit BackgroundWorker(Step step) : step_(std::move(step)) {}

  // Replaces the request. The first one starts the thread. Rethrows any failure of a step.
  void ask(const std::optional<Request>& request) {
    thread_.rethrow();
    if (request == request_) return;  // Only this thread changes it.
    {
      const std::lock_guard lock(mutex_);
      request_ = request;
      fresh_ = true;
    }
    changed_.notify_one();
    if (!std::exchange(started_, true)) thread_.start([this](const std::stop_token& stop) { run(stop); });
  }

 private:
  // At this level the thread gets a tenth of a busy core. With less, quitting could wait long for a step to end.
  static constexpr int kNiceIncrement = 10;

  void run(const std::stop_token& stop) {
    // On Linux, each thread has its own priority.
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kNiceIncrement);
    const RuntimeScope serial({.allocate = currentRuntime().allocate});
    for (bool more = false;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, stop, [&] { return more || fresh_; });
      if (stop.stop_requested()) return;
      fresh_ = false;
      const std::optional<Request> request = request_;
      lock.unlock();
      more = step_(request);
    }
  }

  Step step_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Request> request_;
  bool fresh_ = false;  // The thread has not seen the request yet.
  bool started_ = false;
  WorkerThread thread_;
};

}  // namespace rdv::player
