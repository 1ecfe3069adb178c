#include "platform/threads/worker_thread.h"

#include <chrono>
#include <system_error>
#include <utility>

#include "core/error.h"
#include "core/runtime/runtime.h"

namespace rdv {

void WorkerThread::start(Work work, std::function<void()> onEnd) {
  std::packaged_task<void(const std::stop_token&)> task(std::move(work));
  outcome_ = task.get_future();
  try {
    thread_ = std::jthread([task = std::move(task), onEnd = std::move(onEnd),
                            runtime = currentRuntime()](const std::stop_token& stop) mutable {
      const RuntimeScope scope(runtime);
      task(stop);
      if (onEnd) onEnd();
    });
  } catch (const std::system_error& error) {
    outcome_ = {};
    throw systemError("start a thread", error.code().value());
  }
}

void WorkerThread::rethrow() const {
  if (outcome_.valid() && outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) outcome_.get();
}

}  // namespace rdv
