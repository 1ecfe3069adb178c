#pragma once

#include <cstddef>
#include <cstdint>

#include "core/runtime/runtime.h"
#include "platform/files/descriptor.h"

namespace rdv {

// The allocator of native programs. It maps zeroed pages, which cost nothing until they are touched.
Block allocatePages(size_t bytes);

// Returns how many more bytes the machine can give without swapping, but no more than the limit of the container that
// this runs in. Returns UINT64_MAX if neither is known.
uint64_t availableMemory();

// Zeroed memory that another process can map through `file`. The block stays valid after the file is closed.
struct SharedPages {
  Block block;
  Descriptor file;
};
SharedPages allocateSharedPages(size_t bytes);

}  // namespace rdv
