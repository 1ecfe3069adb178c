#include "core/picture/region.h"
#include "gpu/pixels/channels.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {
namespace {

constexpr int kThreads = 256;

// Rows of little-endian integers.
template <class Byte>
struct Grid {
  Byte* rows;
  ptrdiff_t stride;
  int bytes;  // of one integer

  __device__ Byte* at(int x, int y) const { return rows + y * stride + x * bytes; }
};

__global__ void __launch_bounds__(kThreads)
    extractRows(const Grid<const uint8_t> words, const Component field, int width, const Grid<uint8_t> samples) {
  const auto x = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.y);
  if (x >= width) return;
  uint32_t word = 0;
  for (int byte = 0; byte < words.bytes; ++byte) word |= uint32_t{words.at(x, y)[byte]} << (8 * byte);
  for (int byte = 0; byte < samples.bytes; ++byte)
    samples.at(x, y)[byte] = static_cast<uint8_t>(field.of(word) >> (8 * byte));
}

}  // namespace

void extractChannel(const PictureFormat& format, const PictureView& picture, const SampleChannel& channel,
                    int sampleBytes, uint8_t* rows, ptrdiff_t stride) {
  const auto [plane, shift] = channel.fields.front();
  const int width = format.planeWidth(plane);
  const dim3 blocks(divideUp(width, kThreads), format.planeHeight(plane));
  extractRows<<<blocks, kThreads, 0, cudaStreamPerThread>>>(
      {picture.data[plane], picture.stride[plane], format.layout.planes[plane].wordBytes},
      {.shift = static_cast<uint8_t>(shift), .bits = static_cast<uint8_t>(channel.bits)}, width,
      {rows, stride, sampleBytes});
  checkLaunch();
  check(cudaStreamSynchronize(cudaStreamPerThread), "extract a channel of a picture");
}

}  // namespace rdv::gpu
