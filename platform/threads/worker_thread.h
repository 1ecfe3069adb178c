#pragma once

#include <functional>
#include <future>
#include <stop_token>
#include <thread>

namespace rdv {

// A thread for one stage of a job. It inherits the runtime of the thread that starts it, and carries its exception
// back. The destructor asks the work to stop and waits for it, so declare it after all that the work uses.
class WorkerThread {
 public:
  using Work = std::function<void(const std::stop_token& stop)>;

  // `onEnd` runs on the new thread once the outcome can be seen, whether or not the work threw. It is the place to
  // close a queue or to wake another thread. Throws ErrorKind::kFailed if the system refuses to start a thread.
  void start(Work work, std::function<void()> onEnd = {});

  // Waits for the work to end, and throws its exception. It may be called again, and from several threads.
  void wait() const { outcome_.get(); }
  // Throws the work's exception if it has already ended with one.
  void rethrow() const;
  // Asks the work to stop, and returns when the thread has ended.
  void stop() { thread_ = {}; }

 private:
  std::shared_future<void> outcome_;
  std::jthread thread_;
};

}  // namespace rdv
