// Implements GlTexture and deviceOfGlContext of gpu/gl/interop.h.

#include "gpu/gl/interop.h"

#include <cuda_gl_interop.h>

#include "core/error.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {
namespace {

class SharedTexture final : public GlTexture {
 public:
  explicit SharedTexture(uint32_t name) {
    check(cudaGraphicsGLRegisterImage(&resource_, name, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsWriteDiscard),
          "share a texture between OpenGL and CUDA");
  }
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;
  ~SharedTexture() override { cudaGraphicsUnregisterResource(resource_); }

  void write(const uint8_t* from, RowShape shape) override {
    check(cudaGraphicsMapResources(1, &resource_, stream_.get()), "map a texture");
    cudaArray_t array = nullptr;
    cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0);
    if (status == cudaSuccess) {
      status = cudaMemcpy2DToArrayAsync(array, 0, 0, from, shape.stride, shape.rowBytes, shape.rows,
                                        cudaMemcpyDeviceToDevice, stream_.get());
    }
    check(cudaGraphicsUnmapResources(1, &resource_, stream_.get()), "unmap a texture");
    check(status, "copy to a texture");
    stream_.wait();
  }

 private:
  Stream stream_;
  cudaGraphicsResource_t resource_ = nullptr;
};

}  // namespace

int deviceOfGlContext() {
  unsigned count = 0;
  int index = 0;
  check(cudaGLGetDevices(&count, &index, 1, cudaGLDeviceListAll), "find the GPU of the OpenGL context");
  if (count == 0) throw Error(ErrorKind::kFailed, "CUDA cannot see the GPU of the OpenGL context");
  return index;
}

std::unique_ptr<GlTexture> shareGlTexture(uint32_t name) { return std::make_unique<SharedTexture>(name); }

}  // namespace rdv::gpu
