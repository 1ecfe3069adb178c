#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>

// Macros and small functions for codec code that is compiled both for the CPU and as part of CUDA kernels.

// Marks a function that both run and that cannot be constexpr. A constexpr function needs no mark.
#ifdef __CUDACC__
#define RDV_PORTABLE __host__ __device__ inline
#else
#define RDV_PORTABLE inline
#endif

// Goes before a loop over a small array. A kernel keeps an array in registers only if all its indices are constants.
#ifdef __CUDA_ARCH__
#define RDV_UNROLL _Pragma("unroll")
#else
#define RDV_UNROLL
#endif

// Goes before a loop over a fixed number of channels, which must be unrolled for the loop around it to vectorise.
#ifdef __CUDACC__
#define RDV_UNROLL_CHANNELS RDV_UNROLL
#else
#define RDV_UNROLL_CHANNELS _Pragma("GCC unroll 4")
#endif

// Goes before a loop of CPU code that is fast only if its index becomes a constant.
#define RDV_UNROLL_FULLY _Pragma("GCC unroll 16")

// Goes before a short loop whose turns are independent, to have it vectorised. GCC would otherwise unroll it first.
#ifdef __clang__
#define RDV_VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#else
#define RDV_VECTORISE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace rdv {

RDV_PORTABLE int countBits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

// This and highestBit return the index of a set bit, so `bits` must not be 0.
template <std::unsigned_integral Bits>
RDV_PORTABLE int lowestBit(Bits bits) {
#ifdef __CUDA_ARCH__
  return (sizeof bits == 8 ? __ffsll(static_cast<int64_t>(bits)) : __ffs(static_cast<int>(bits))) - 1;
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

// These move a value that is aligned to its size in one access, whatever the type of the memory. In a kernel, memcpy
// would go byte by byte.
template <class Value>
RDV_PORTABLE Value loadAligned(const void* from) {
#ifdef __CUDA_ARCH__
  return *static_cast<const Value*>(from);
#else
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
#endif
}
template <class Value>
RDV_PORTABLE void storeAligned(void* to, Value value) {
#ifdef __CUDA_ARCH__
  *static_cast<Value*>(to) = value;
#else
  std::memcpy(to, &value, sizeof value);
#endif
}

// Returns a mask of the bits `from` up to but not including `to`, where 0 <= from < to <= 64.
constexpr uint64_t bitRange(int from, int to) { return ~uint64_t{0} >> (64 - (to - from)) << from; }

// Unlike std::min and std::max, these take values. A kernel cannot bind a reference to a constant of the host.
template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}
constexpr int absolute(int value) { return value < 0 ? -value : value; }

}  // namespace rdv
