#pragma once

#include <cstddef>

#include "core/runtime/runtime.h"
#include "platform/files/descriptor.h"

namespace rdv {

// The allocator of native programs. It maps zeroed pages, which cost nothing until they are touched.
Block allocatePages(size_t bytes);

// Zeroed memory that another process can map through `file`. The block stays valid after the file is closed.
struct SharedPages {
  Block block;
  Descriptor file;
};
SharedPages allocateSharedPages(size_t bytes);

}  // namespace rdv
