#include "core/picture/region.h"
#include "gpu/pixels/pack.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {
namespace {

constexpr int kThreads = 256;

__global__ void __launch_bounds__(kThreads)
    packRows(const PixelArray pixels, int width, uint8_t* __restrict__ rows, ptrdiff_t stride) {
  const auto x = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.y);
  if (x < width) pixels.pack(x, y, rows + y * stride);
}

}  // namespace

void packPixels(const PixelArray& pixels, const PictureFormat& format, const MutablePictureView& picture) {
  const dim3 blocks(divideUp(format.width, kThreads), format.height);
  packRows<<<blocks, kThreads, 0, cudaStreamPerThread>>>(pixels, format.width, picture.data[0], picture.stride[0]);
  checkLaunch();
  check(cudaStreamSynchronize(cudaStreamPerThread), "pack a picture");
}

}  // namespace rdv::gpu
