// Implements GlBuffer of gpu/gl/interop.h.

#include <cuda_gl_interop.h>

#include "gpu/gl/interop.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {
namespace {

constexpr unsigned kThreads = 256;

// The grid has a row of blocks for each row of the picture.
__global__ void flipRows(const uint32_t* from, uint8_t* to, size_t stride, unsigned width, uint32_t mask) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width) return;
  auto* row = reinterpret_cast<uint32_t*>(to + blockIdx.y * stride);
  row[x] = from[size_t{gridDim.y - 1 - blockIdx.y} * width + x] & mask;
}

class SharedBuffer final : public GlBuffer {
 public:
  explicit SharedBuffer(uint32_t name) {
    check(cudaGraphicsGLRegisterBuffer(&resource_, name, cudaGraphicsRegisterFlagsReadOnly),
          "share a buffer between OpenGL and CUDA");
  }
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer() override {
    selectDevice(device_);
    cudaGraphicsUnregisterResource(resource_);
  }

  void readUpright(uint8_t* to, RowShape shape, uint32_t mask) override {
    check(cudaGraphicsMapResources(1, &resource_, stream_.get()), "map a buffer");
    void* from = nullptr;
    size_t bytes = 0;
    const cudaError_t status = cudaGraphicsResourceGetMappedPointer(&from, &bytes, resource_);
    if (status == cudaSuccess) {
      const auto width = static_cast<unsigned>(shape.rowBytes / sizeof mask);
      const dim3 grid((width + kThreads - 1) / kThreads, static_cast<unsigned>(shape.rows));
      flipRows<<<grid, kThreads, 0, stream_.get()>>>(static_cast<const uint32_t*>(from), to, shape.stride, width, mask);
    }
    check(cudaGraphicsUnmapResources(1, &resource_, stream_.get()), "unmap a buffer");
    check(status, "read a buffer");
    checkLaunch();
    stream_.wait();
  }

 private:
  int device_ = currentDevice();
  Stream stream_;
  cudaGraphicsResource_t resource_ = nullptr;
};

}  // namespace

std::unique_ptr<GlBuffer> shareGlBuffer(uint32_t name) { return std::make_unique<SharedBuffer>(name); }

}  // namespace rdv::gpu
