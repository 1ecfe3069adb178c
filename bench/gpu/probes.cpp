#include "bench/gpu/probes.h"

#include "gpu/runtime/cuda.h"

namespace rdv::gpu {

void copyEach(void* to, std::span<const uint8_t* const> blocks, size_t bytes) {
  for (const uint8_t* from : blocks) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copy to or from the GPU");
  }
  check(cudaStreamSynchronize(cudaStreamPerThread), "copy to or from the GPU");
}

size_t usedDeviceBytes() {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "query GPU memory");
  return total - free;
}

}  // namespace rdv::gpu
