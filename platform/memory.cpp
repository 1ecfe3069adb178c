#include "platform/memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace rdv {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

size_t pageBytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

// A block's mapping starts one page before it, and that page holds the mapping's length.
void freePages(uint8_t* block) {
  size_t length = 0;
  std::memcpy(&length, block - pageBytes(), sizeof length);
  munmap(block - pageBytes(), length);
}

Block mapBlock(size_t bytes, bool hugePages) {
  size_t length = bytes + pageBytes();
  // Linux aligns a mapping to huge pages if its length is a multiple of them. Otherwise both ends take hundreds of
  // small faults.
  const size_t rounded = (length + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  if (hugePages && rounded >= length && rounded - length <= length / 4) length = rounded;
  void* mapping = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw systemError(fmt::format("allocate {} bytes", bytes), errno);
  if (hugePages) madvise(mapping, length, MADV_HUGEPAGE);  // The advice may be refused.
  std::memcpy(mapping, &length, sizeof length);
  return {static_cast<uint8_t*>(mapping) + pageBytes(), freePages};
}

}  // namespace

// A tile touches one page for each row, which overflows the TLB with small pages.
Block allocatePages(size_t bytes) { return mapBlock(bytes, bytes >= kHugePageBytes); }

SharedPages allocateSharedPages(size_t bytes) {
  SharedPages shared{mapBlock(bytes, false), Descriptor(memfd_create("rdv", MFD_CLOEXEC), "make shared memory")};
  if (ftruncate(shared.file.get(), static_cast<off_t>(bytes)) != 0 ||
      mmap(shared.block.get(), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, shared.file.get(), 0) ==
          MAP_FAILED) {
    throw systemError("make shared memory", errno);
  }
  return shared;
}

}  // namespace rdv
