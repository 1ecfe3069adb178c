#pragma once

#include <cstddef>

#include "core/runtime/runtime.h"

namespace rdv {

// The allocator of native programs. It maps zeroed pages, which cost nothing until they are touched.
Block allocatePages(size_t bytes);

}  // namespace rdv
