#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "gpu/runtime/device.h"

// Thin C++ wrappers of the CUDA runtime for all code that calls it: error checks, and owners of streams, events and
// memory. Code that must build without CUDA uses device.h instead.
namespace rdv::gpu {

// Throws ErrorKind::kFailed as "cannot ACTION: CAUSE".
void check(cudaError_t status, const char* action);
// Throws if a kernel launch on this thread has failed.
void checkLaunch();

// Marks a span of host time for Nsight.
class TraceRange {
 public:
  explicit TraceRange(const char* name);
  ~TraceRange();
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
};

class Event {
 public:
  Event();
  void record(cudaStream_t stream);
  void wait() const;
  [[nodiscard]] cudaEvent_t get() const { return event_.get(); }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, cudaError_t (*)(cudaEvent_t)> event_;
};

// The calls queue their work and return, except for wait() and drain().
class Stream {
 public:
  // The blocks of an urgent stream's kernels start before those of other streams.
  enum class Priority : uint8_t { kNormal, kUrgent };

  explicit Stream(Priority priority = Priority::kNormal);
  void copy(void* to, const void* from, size_t bytes) const;
  void zero(void* to, size_t bytes) const;
  // Makes later work of this stream start only after the event.
  void waitFor(const Event& event) const;
  void wait() const;
  // Waits like wait(), but ignores errors. It is for cleaning up while an exception propagates.
  void drain() const noexcept;
  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, cudaError_t (*)(cudaStream_t)> stream_;
};

// An uninitialised array of plain data in device memory or pinned host memory, which grows on demand.
template <class T, Allocator kAllocate>
class Array {
 public:
  Array() = default;
  explicit Array(size_t count) { reserve(count); }

  // Loses the contents if it grows. Freeing waits for the device, so work in flight is safe.
  void reserve(size_t count) {
    if (count <= capacity_) return;
    block_.reset();
    capacity_ = 0;
    block_ = kAllocate(count * sizeof(T));
    capacity_ = count;
  }
  // Grows to half as much again as it needs, so that a slowly rising size seldom reallocates.
  void reserveWithHeadroom(size_t count) { reserve(count <= capacity_ ? count : count + count / 2); }

  [[nodiscard]] T* get() const { return reinterpret_cast<T*>(block_.get()); }
  T& operator[](size_t index) const { return get()[index]; }

 private:
  Block block_{nullptr, nullptr};
  size_t capacity_ = 0;
};

template <class T>
using DeviceArray = Array<T, allocateDevice>;
template <class T>
using PinnedArray = Array<T, allocatePinned>;

bool isPinned(const void* memory);
int currentDevice();
int multiprocessorCount();

}  // namespace rdv::gpu
