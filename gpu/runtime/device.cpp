#include "gpu/runtime/device.h"

#include <fmt/core.h>

#include "core/error.h"
#include "gpu/batch/frame_stats.h"
#include "gpu/runtime/cuda.h"
#include "platform/threads/fork.h"

namespace rdv::gpu {
namespace {

// The runtime reports a missing driver as an old one.
std::string whyNoDevice(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    // CUDA numbers its versions as 1000 * major + 10 * minor.
    return fmt::format("the NVIDIA driver supports CUDA {}.{}, and this build needs {}", driver / 1000,
                       driver % 1000 / 10, CUDART_VERSION / 1000);
  }
  return cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
}

int countDevices(std::string& whyNone) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  whyNone = whyNoDevice(status);
  return 0;
}

}  // namespace

Inventory findDevices() {
  Inventory inventory;
  for (int index = 0, count = countDevices(inventory.whyNone); index < count; ++index) {
    cudaDeviceProp properties{};
    if (const cudaError_t status = cudaGetDeviceProperties(&properties, index); status != cudaSuccess) {
      inventory.whyNone = cudaGetErrorString(status);
      continue;
    }
    inventory.devices.push_back({index, properties.name, properties.totalGlobalMem});
  }
  return inventory;
}

void useDevice(int index) {
  std::string whyNone;
  const int count = countDevices(whyNone);
  if (count == 0) throw Error(ErrorKind::kFailed, "cannot use CUDA: " + whyNone);
  if (index < 0 || index >= count) {
    throw Error(ErrorKind::kFailed, fmt::format("there is no cuda:{}; the last device is cuda:{}", index, count - 1));
  }
  const cudaError_t status = cudaSetDevice(index);
  check(status, status == cudaErrorInitializationError && forkGeneration() != 0
                    ? "start CUDA in the forked child of a process that has used it"
                    : "start CUDA");
  check(probeKernels(), "run this build's kernels on the GPU");
}

void selectDevice(int index) noexcept { cudaSetDevice(index); }

size_t memoryBytesOf(int index) {
  useDevice(index);
  size_t unused = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&unused, &total), "ask for the size of the GPU's memory");
  return total;
}

void waitForDevice() { check(cudaDeviceSynchronize(), "wait for the GPU"); }

Block allocatePinned(size_t bytes) {
  void* block = nullptr;
  check(cudaHostAlloc(&block, bytes, cudaHostAllocPortable), "pin host memory");
  return {static_cast<uint8_t*>(block), [](uint8_t* pinned) { cudaFreeHost(pinned); }};
}

Block allocateDevice(size_t bytes) {
  void* block = nullptr;
  check(cudaMalloc(&block, bytes), "allocate GPU memory");
  return {static_cast<uint8_t*>(block), [](uint8_t* onDevice) { cudaFree(onDevice); }};
}

void copyBytes(void* to, const void* from, size_t bytes) {
  // A plain cudaMemcpy may return while the last pageable bytes are still on their way.
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copy to or from the GPU");
  check(cudaStreamSynchronize(cudaStreamPerThread), "copy to or from the GPU");
}

void copyRows(void* to, size_t toStride, const void* from, size_t fromStride, size_t rowBytes, size_t rows) {
  check(cudaMemcpy2DAsync(to, toStride, from, fromStride, rowBytes, rows, cudaMemcpyDefault, cudaStreamPerThread),
        "copy a picture");
  check(cudaStreamSynchronize(cudaStreamPerThread), "copy a picture");
}

int deviceOfPointer(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "find the GPU of a picture");
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    throw Error(ErrorKind::kUsage, "a plane is not in device memory");
  }
  return attributes.device;
}

}  // namespace rdv::gpu
