#include "codec/common/tiles.h"
#include "gpu/pixels/rgb.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {
namespace {

constexpr int kThreads = 128;
constexpr int kQuad = 4;  // the pixels of one thread, which fill whole words of either layout

using Quad = std::array<uint32_t, kQuad>;

// Returns four pixels of four bytes each. The padding of the picture's rows lets it read beyond the width.
__device__ Quad convertQuad(const RgbRule& rule, const PictureView& picture, int x, int y) {
  const auto fromYuv = [&](uint32_t luma, uint32_t cb, uint32_t cr) {
    uint32_t pixel = 0xFF000000;
#pragma unroll
    for (int byte = 0; byte < 3; ++byte)
      pixel |= uint32_t{rule.matrix.level(byte, luma & 0xFF, cb & 0xFF, cr & 0xFF)} << (8 * byte);
    return pixel;
  };
  const uint8_t* row = picture.data[0] + y * picture.stride[0];
  if (rule.source == RgbRule::Source::kYuvPlanes) {
    const uint32_t luma = *reinterpret_cast<const uint32_t*>(row + x);
    const uint32_t chroma =
        *reinterpret_cast<const uint32_t*>(picture.data[1] + (y >> rule.chromaShiftY) * picture.stride[1] + x);
    return {fromYuv(luma, chroma, chroma >> 8), fromYuv(luma >> 8, chroma, chroma >> 8),
            fromYuv(luma >> 16, chroma >> 16, chroma >> 24), fromYuv(luma >> 24, chroma >> 16, chroma >> 24)};
  }
  const auto fromWord = [&](uint32_t word) {
    if (rule.source == RgbRule::Source::kYuvWord) return fromYuv(word >> 8, word, word >> 16);
    return __byte_perm(word, 0, rule.reverse ? 0x3012 : 0x3210) | (rule.opaque ? 0xFF000000 : 0);
  };
  const uint4 words = reinterpret_cast<const uint4*>(row)[x / kQuad];
  return {fromWord(words.x), fromWord(words.y), fromWord(words.z), fromWord(words.w)};
}

__global__ void __launch_bounds__(kThreads)
    convertRows(const RgbRule rule, const PictureView picture, int width, uint8_t* rows, ptrdiff_t stride) {
  const int x = static_cast<int>(blockIdx.x * kThreads + threadIdx.x) * kQuad;
  const auto y = static_cast<int>(blockIdx.y);
  if (x >= width) return;
  Quad words = convertQuad(rule, picture, x, y);
  if (rule.pixelBytes == 3) {
    words = {__byte_perm(words[0], words[1], 0x4210), __byte_perm(words[1], words[2], 0x5421),
             __byte_perm(words[2], words[3], 0x6542)};
  }
  uint8_t* to = rows + y * stride + x * rule.pixelBytes;
  const int bytes = min(width - x, kQuad) * rule.pixelBytes;
  const bool aligned = reinterpret_cast<uintptr_t>(to) % 4 == 0;
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    if (aligned && 4 * i + 4 <= bytes) {
      reinterpret_cast<uint32_t*>(to)[i] = words[i];
    } else {
      for (int at = 4 * i; at < min(4 * i + 4, bytes); ++at) to[at] = static_cast<uint8_t>(words[i] >> (at % 4 * 8));
    }
  }
}

}  // namespace

void convertToRgb(const RgbRule& rule, const PictureFormat& format, const PictureView& picture, uint8_t* rows,
                  ptrdiff_t stride) {
  const dim3 blocks(divideUp(format.width, kThreads * kQuad), format.height);
  convertRows<<<blocks, kThreads, 0, cudaStreamPerThread>>>(rule, picture, format.width, rows, stride);
  checkLaunch();
  check(cudaStreamSynchronize(cudaStreamPerThread), "convert a picture to RGB");
}

}  // namespace rdv::gpu
