#include "core/runtime/runtime.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "core/error.h"

namespace rdv {
namespace {

thread_local const Runtime* innermostRuntime = nullptr;

// The byte before a block says how far the block lies from the start of its allocation.
void freeToHeap(uint8_t* block) { std::free(block - block[-1]); }

}  // namespace

// Only calloc can return zeros without touching the pages, and it has no aligned form.
Block allocateFromHeap(size_t bytes) {
  void* start = bytes <= SIZE_MAX - kBlockAlignment ? std::calloc(bytes + kBlockAlignment, 1) : nullptr;
  if (start == nullptr) throw systemError(fmt::format("allocate {} bytes", bytes), ENOMEM);
  const size_t offset = kBlockAlignment - reinterpret_cast<uintptr_t>(start) % kBlockAlignment;
  uint8_t* block = static_cast<uint8_t*>(start) + offset;
  block[-1] = static_cast<uint8_t>(offset);
  return {block, freeToHeap};
}

const Runtime& currentRuntime() {
  static const Runtime kDefault;
  return innermostRuntime != nullptr ? *innermostRuntime : kDefault;
}

RuntimeScope::RuntimeScope(const Runtime& runtime)
    : runtime_(runtime), outer_(std::exchange(innermostRuntime, &runtime_)) {}

RuntimeScope::~RuntimeScope() { innermostRuntime = outer_; }

}  // namespace rdv
