#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/runtime/scheduler.h"

// The threads and the memory that the core gets from the program around it.
namespace rdv {

// A block of memory with the function that frees it, so that ordinary, pinned and device memory have one type.
using Block = std::unique_ptr<uint8_t, void (*)(uint8_t*)>;
using Allocator = Block (*)(size_t bytes);

// The blocks of a runtime's allocator are aligned to this many bytes, which is a cache line and the widest vector.
inline constexpr size_t kBlockAlignment = 64;

// Takes a zeroed block from the C library's heap.
Block allocateFromHeap(size_t bytes);

struct Runtime {
  Scheduler* scheduler = &serialScheduler();
  // Provides the zeroed memory of pictures and of the codecs' other large buffers. It throws if there is none left.
  Allocator allocate = allocateFromHeap;
};

// Returns the runtime of the calling thread, which is the default one outside any RuntimeScope.
const Runtime& currentRuntime();

// Makes a runtime current on this thread for as long as it exists. StreamDecoder and StreamEncoder open a scope around
// each call, and a scheduler's threads take over the runtime of the group that they help. The codecs therefore need no
// parameter for it.
class RuntimeScope {
 public:
  explicit RuntimeScope(const Runtime& runtime);
  RuntimeScope(const RuntimeScope&) = delete;
  RuntimeScope& operator=(const RuntimeScope&) = delete;
  ~RuntimeScope();

 private:
  Runtime runtime_;
  const Runtime* outer_;
};

// Takes a zeroed block from the current runtime.
inline Block allocateHost(size_t bytes) { return currentRuntime().allocate(bytes); }

}  // namespace rdv
