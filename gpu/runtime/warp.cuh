#pragma once

#include <cstdint>

// Reductions across a warp, for all kernels. All 32 lanes must make the call, and all get the result. GPUs from compute
// capability 8.0 on have an instruction for them, and older ones use shuffles.
namespace rdv::gpu {

inline constexpr int kWarpLanes = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

// Sums over each aligned group of kLanes lanes. Every lane gets its group's sum.
template <int kLanes = kWarpLanes, class T>
__device__ __forceinline__ T warpSum(T value) {
#if __CUDA_ARCH__ >= 800
  constexpr bool kInHardware = kLanes == kWarpLanes && sizeof(T) == 4;
  if constexpr (kInHardware) value = __reduce_add_sync(kAllLanes, value);
#else
  constexpr bool kInHardware = false;
#endif
#pragma unroll
  for (int step = 1; step < (kInHardware ? 1 : kLanes); step *= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
}

__device__ __forceinline__ uint32_t warpOr(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpLanes; step *= 2) value |= __shfl_xor_sync(kAllLanes, value, step);
  return value;
#endif
}

__device__ __forceinline__ uint32_t warpMax(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpLanes; step *= 2) value = max(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
#endif
}

__device__ __forceinline__ void atomicAdd64(uint64_t* sum, uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(sum), value);  // CUDA has no overload for uint64_t.
}

}  // namespace rdv::gpu
