#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

// For code that both the CPU and kernels run, and that cannot be constexpr.
#ifdef __CUDACC__
#define RDV_PORTABLE __host__ __device__ inline
#else
#define RDV_PORTABLE inline
#endif

namespace rdv {

RDV_PORTABLE int countBits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

// `bits` is not 0.
RDV_PORTABLE int lowestBit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<int64_t>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

RDV_PORTABLE int highestBit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<int64_t>(bits));
#else
  return 63 - std::countl_zero(bits);
#endif
}

// Moves a value that is aligned to its size in one access, whatever the type of the memory.
template <class Value>
RDV_PORTABLE Value loadAligned(const void* from) {
  Value value;
  std::memcpy(&value, __builtin_assume_aligned(from, sizeof(Value)), sizeof value);
  return value;
}
template <class Value>
RDV_PORTABLE void storeAligned(void* to, Value value) {
  std::memcpy(__builtin_assume_aligned(to, sizeof(Value)), &value, sizeof value);
}

// Bits `from` up to but not including `to`, where 0 <= from < to <= 64.
constexpr uint64_t bitRange(int from, int to) { return ~uint64_t{0} >> (64 - (to - from)) << from; }

// By value, so that kernels may pass constants.
template <class T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}
constexpr int absolute(int value) { return value < 0 ? -value : value; }

}  // namespace rdv
