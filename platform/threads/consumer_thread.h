#pragma once

#include <functional>
#include <utility>

#include "core/error.h"
#include "platform/threads/queue.h"
#include "platform/threads/worker_thread.h"

namespace rdv {

// A thread that works through the items of a bounded queue. Its exception comes out of the producer's next call.
template <class Item>
class ConsumerThread {
 public:
  // `consume` pops items until the queue ends. If it throws, `onFailure` then runs on the same thread, to wake a
  // producer that is waiting for something else.
  ConsumerThread(size_t maxBytes, size_t maxItems, std::function<void(Queue<Item>&)> consume,
                 std::function<void()> onFailure = {})
      : queue_(maxBytes, maxItems) {
    thread_.start(
        [this, consume = std::move(consume)](const std::stop_token& /*stop*/) {
          consume(queue_);
          succeeded_ = true;
        },
        [this, onFailure = std::move(onFailure)] {
          if (!succeeded_ && onFailure) onFailure();
          queue_.close();
        });
  }
  ConsumerThread(const ConsumerThread&) = delete;
  ConsumerThread& operator=(const ConsumerThread&) = delete;
  // The thread still works through what is queued, but its exception is lost.
  ~ConsumerThread() { queue_.close(); }

  // Waits for room, and swaps the item into the queue as Queue::push does.
  void push(Item& item, size_t bytes) {
    if (queue_.push(item, bytes)) return;
    thread_.wait();
    throw Error(ErrorKind::kFailed, "the recording has been finished");
  }

  // Ends the queue, and waits for the thread.
  void finish() {
    queue_.close();
    thread_.wait();
  }

 private:
  Queue<Item> queue_;
  bool succeeded_ = false;
  WorkerThread thread_;
};

}  // namespace rdv
