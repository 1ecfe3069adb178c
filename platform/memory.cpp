#include "platform/memory.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace rdv {
namespace {

constexpr size_t kPageBytes = 4096;
constexpr size_t kHugePageBytes = size_t{2} << 20;

// A block's mapping starts one page before it, and that page holds the mapping's length.
void freePages(uint8_t* block) {
  size_t length = 0;
  std::memcpy(&length, block - kPageBytes, sizeof length);
  munmap(block - kPageBytes, length);
}

}  // namespace

Block allocatePages(size_t bytes) {
  const size_t length = bytes + kPageBytes;
  void* mapping = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw systemError(fmt::format("allocate {} bytes", bytes), errno);
  std::memcpy(mapping, &length, sizeof length);
  // A tile touches one page for each row, which overflows the TLB with small pages. The advice may be refused.
  if (bytes >= kHugePageBytes) madvise(mapping, length, MADV_HUGEPAGE);
  return {static_cast<uint8_t*>(mapping) + kPageBytes, freePages};
}

}  // namespace rdv
