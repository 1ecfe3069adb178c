#include "platform/threads/work_queue.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace rdv {

void WorkQueue::IndexRange::fill(size_t first, size_t end) {
  bounds_.store({static_cast<uint32_t>(first), static_cast<uint32_t>(end)}, std::memory_order_release);
}

std::optional<size_t> WorkQueue::IndexRange::take(bool fromFront) {
  for (Bounds old = bounds_.load(std::memory_order_relaxed); old.first < old.end;) {
    const Bounds rest = fromFront ? Bounds{old.first + 1, old.end} : Bounds{old.first, old.end - 1};
    if (bounds_.compare_exchange_weak(old, rest, std::memory_order_acquire)) return fromFront ? old.first : rest.end;
  }
  return std::nullopt;
}

void WorkQueue::FirstError::keepCurrent() noexcept {
  const std::scoped_lock lock(lock_);
  if (!error_) error_ = std::current_exception();
  held_ = true;
}

std::exception_ptr WorkQueue::FirstError::take() noexcept {
  if (!held_) return nullptr;
  const std::scoped_lock lock(lock_);
  held_ = false;
  return std::exchange(error_, nullptr);
}

void WorkQueue::FirstError::rethrow() {
  if (const std::exception_ptr error = take()) std::rethrow_exception(error);
}

void WorkQueue::startLoop(size_t count, const TaskGroup::LoopBody& body) {
  body_ = &body;
  unfinished_.store(count, std::memory_order_relaxed);
  const size_t slots = ranges_.size();
  for (size_t slot = 0; slot < slots; ++slot) {
    ranges_[slot].fill((count * slot + slots - 1) / slots, (count * (slot + 1) + slots - 1) / slots);
  }
  loopsStarted_.fetch_add(1, std::memory_order_release);
}

void WorkQueue::finishLoop() {
  joinLoop(0);
  spinUntil([&] { return unfinished_.load(std::memory_order_acquire) == 0; });
  loopError_.rethrow();
}

void WorkQueue::joinLoop(size_t slot) noexcept {
  for (size_t step = 0; step < ranges_.size() && unfinished_.load(std::memory_order_relaxed) != 0; ++step) {
    IndexRange& range = ranges_[(slot + step) % ranges_.size()];
    size_t finished = 0;
    for (; const std::optional<size_t> index = range.take(step == 0); ++finished) {
      try {
        (*body_)(*index);
      } catch (...) {
        loopError_.keepCurrent();
      }
    }
    if (finished != 0) unfinished_.fetch_sub(finished, std::memory_order_release);
  }
}

size_t WorkQueue::post(uint64_t order, TaskGroup::Task task) {
  const std::scoped_lock lock(taskLock_);
  tasks_.push_back({order, std::move(task)});
  std::ranges::push_heap(tasks_, std::greater(), &QueuedTask::order);
  ++queuedTasks_;
  return ++openTasks_;
}

TaskGroup::Task WorkQueue::takeTask() noexcept {
  if (queuedTasks_ == 0) return nullptr;
  const std::scoped_lock lock(taskLock_);
  if (tasks_.empty()) return nullptr;
  --queuedTasks_;
  std::ranges::pop_heap(tasks_, std::greater(), &QueuedTask::order);
  TaskGroup::Task task = std::move(tasks_.back().task);
  tasks_.pop_back();
  return task;
}

bool WorkQueue::runOneTask() noexcept {
  const TaskGroup::Task task = takeTask();
  if (!task) return false;
  try {
    task();
  } catch (...) {
    taskError_.keepCurrent();
  }
  --openTasks_;
  return true;
}

void WorkQueue::runUntil(const std::function<bool()>& done) {
  for (;;) {
    bool isDone = false;
    spinUntil([&] {
      taskError_.rethrow();
      isDone = done();
      return isDone || queuedTasks_ != 0;
    });
    if (isDone) return;
    runOneTask();
  }
}

void WorkQueue::cancel() noexcept {
  spinUntil([&] {
    while (takeTask()) --openTasks_;
    return openTasks_ == 0;
  });
  taskError_.take();
}

}  // namespace rdv
