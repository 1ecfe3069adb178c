// The C library's calloc clears all that it returns, which makes the browser provide every page at once. The codecs
// reserve far more than they touch, so this one leaves alone the memory by which the heap has only just grown.

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>

// The linker's option --wrap sends the calls of calloc here.
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" void* __wrap_calloc(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  const auto oldEnd = reinterpret_cast<uintptr_t>(sbrk(0));
  void* block = std::malloc(bytes);
  // New memory is zero, and malloc keeps its own records only before and after a block.
  const auto start = reinterpret_cast<uintptr_t>(block);
  if (block != nullptr && start < oldEnd) std::memset(block, 0, std::min<size_t>(bytes, oldEnd - start));
  return block;
}
