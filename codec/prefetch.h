#pragma once

#include <cstddef>

namespace rdv {

inline constexpr size_t kCacheLine = 64;

// Into a CPU's second cache. Any address will do.
inline void prefetch(const void* at) { __builtin_prefetch(at, 0, 2); }

}  // namespace rdv
