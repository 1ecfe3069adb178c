#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace rdv::player {

// Tells the thread that draws that there is something new to look at. Safe on any thread.
using Wake = std::function<void()>;

// A thread whose exception is kept for the thread that draws. Declare it after all that it uses.
class Worker {
 public:
  void start(std::function<void(const std::stop_token&)> work, Wake wake) {
    thread_ = std::jthread([this, work = std::move(work), wake = std::move(wake)](const std::stop_token& stop) {
      try {
        work(stop);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
      }
      wake();
    });
  }

  // Returns when the thread has ended.
  void stop() { thread_ = {}; }

  // Throws once.
  void rethrow() {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace rdv::player
