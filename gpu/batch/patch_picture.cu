#include "gpu/batch/patch_picture.h"

namespace rdv::gpu {
namespace {

constexpr int kThreads = 256;

// A thread block takes one tile. A borrowed picture may end with its last pixel, so no load starts in a row's padding.
__global__ void __launch_bounds__(kThreads)
    patchTiles(const __grid_constant__ Geometry geometry, const uint8_t* changed, const uint8_t* __restrict__ pinned,
               const uint8_t* __restrict__ before, uint8_t* __restrict__ to) {
  __shared__ bool isChanged;
  if (threadIdx.x == 0) isChanged = changed[blockIdx.x] != 0;
  __syncthreads();
  const Tile tile = geometry.tile(static_cast<int>(blockIdx.x));
  const PlaneGeometry& plane = geometry.plane[tile.plane];
  const uint8_t* from = isChanged ? pinned : before;
  const int chunks = divideUp(tile.width * plane.layout.wordBytes, sizeof(uint4));
#pragma unroll 4
  for (auto i = static_cast<int>(threadIdx.x); i < chunks * tile.height; i += kThreads) {
    const size_t at = plane.offset + static_cast<size_t>(tile.y + i / chunks) * plane.stride +
                      static_cast<size_t>(tile.x * plane.layout.wordBytes) + i % chunks * sizeof(uint4);
    *reinterpret_cast<uint4*>(to + at) = *reinterpret_cast<const uint4*>(from + at);
  }
}

}  // namespace

void patchPicture(const Geometry& geometry, const uint8_t* changed, const uint8_t* pinned, const uint8_t* before,
                  uint8_t* to, const Stream& stream) {
  patchTiles<<<geometry.tiles, kThreads, 0, stream.get()>>>(geometry, changed, pinned, before, to);
  checkLaunch();
}

}  // namespace rdv::gpu
