#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

// The bounded blocking queue that connects the threads of a job. A full queue makes its producer wait, which limits the
// memory between two stages.
namespace rdv {

// Carries items from one thread to another, in order. Items are swapped in and out of a ring, so that the buffers
// inside them are reused. After `push`, the caller's object therefore holds the stale contents of an earlier item.
template <class Item>
class Queue {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Popped : uint8_t { kItem, kTimeout, kEnd };

  Queue(size_t maxBytes, size_t maxItems) : maxBytes_(maxBytes), ring_(maxItems) {}

  // Waits for room and adds the item, which counts as `bytes` towards the limit. An empty queue takes an item of any
  // size. Returns false if the queue is closed.
  bool push(Item& item, size_t bytes) {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return closed_ || count_ == 0 || (count_ < ring_.size() && bytes_ + bytes <= maxBytes_); });
    if (closed_) return false;
    Slot& slot = ring_[(head_ + count_++) % ring_.size()];
    std::swap(slot.item, item);
    slot.bytes = bytes;
    bytes_ += bytes;
    lock.unlock();
    filled_.notify_one();
    return true;
  }

  // Waits for an item until the deadline. A closed queue still gives the items that it holds, and then kEnd.
  Popped popUntil(Item& item, Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    const auto ready = [&] { return closed_ || count_ > 0; };
    if (!filled_.wait_until(lock, deadline, ready)) return Popped::kTimeout;
    if (count_ == 0) return Popped::kEnd;
    Slot& slot = ring_[head_];
    std::swap(slot.item, item);
    bytes_ -= slot.bytes;
    head_ = (head_ + 1) % ring_.size();
    --count_;
    lock.unlock();
    room_.notify_one();
    return Popped::kItem;
  }

  // Waits for an item, and returns false once the queue is closed and empty.
  bool pop(Item& item) { return popUntil(item, Clock::time_point::max()) == Popped::kItem; }

  // Waits for one item, and adds those that are ready up to `maxItems`. A batch therefore grows exactly when the
  // consumer is behind. Returns false at the end.
  bool popBatch(std::vector<Item>& batch, size_t maxItems) {
    batch.clear();
    Item item{};
    for (bool got = pop(item); got; got = batch.size() < maxItems && popUntil(item, {}) == Popped::kItem) {
      batch.push_back(std::exchange(item, {}));
    }
    return !batch.empty();
  }

  // Wakes all waiting threads. The producer calls this when it has finished, and the consumer when it gives up.
  void close() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    room_.notify_all();
    filled_.notify_all();
  }

 private:
  struct Slot {
    Item item{};
    size_t bytes = 0;
  };

  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable filled_;
  size_t maxBytes_;
  std::vector<Slot> ring_;
  size_t head_ = 0;
  size_t count_ = 0;
  size_t bytes_ = 0;
  bool closed_ = false;
};

}  // namespace rdv
