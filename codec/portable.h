#pragma once

#include <bit>
#include <cstdint>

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
