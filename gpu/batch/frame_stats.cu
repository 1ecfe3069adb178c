// One kernel reads each tile once for its digest, its bit usage and whether it changed. A CUDA block takes one tile of
// one frame. Its threads load 16 bytes each from every few rows, warps reduce what they find, and thread 0 adds the
// tile's result to the frame's FrameStats with atomics.

#include "gpu/batch/digest.cuh"
#include "gpu/batch/frame_stats.h"

namespace rdv::gpu {
namespace {

constexpr int kThreads = 128;
constexpr int kWarps = kThreads / kWarpLanes;

// What a thread, a warp or a block has found in its part of a tile.
struct TileScan {
  uint64_t digest;
  uint32_t setBits;
  uint32_t clearBits;
  uint32_t changedBits;
};

// ORs together the words of 1 or 2 bytes that share 32 bits.
template <int kWordBytes>
__device__ uint32_t foldToWord(uint32_t bits) {
  if (kWordBytes < 4) bits = (bits | bits >> 16) & 0xFFFF;
  if (kWordBytes < 2) bits = (bits | bits >> 8) & 0xFF;
  return bits;
}

// Returns the result of this thread's warp. `current` and `before` point at the plane, and `before` may be null.
template <int kWordBytes>
__device__ TileScan scanTile(const Tile& tile, uint32_t stride, const uint8_t* current, const uint8_t* before,
                             const HashSecret& secret) {
  constexpr int kChunks = kTileSide * kWordBytes / kChunkBytes;
  constexpr int kRows = kThreads / kChunks;
  constexpr int kPasses = kTileSide / kRows;
  using Hasher = PieceHasher<pieceBytes(kWordBytes)>;
  const int chunk = static_cast<int>(threadIdx.x) % kChunks;
  const int firstRow = static_cast<int>(threadIdx.x) / kChunks;
  const int x = tile.x * kWordBytes + chunk * kChunkBytes;
  const uint4 inside = leadingBytes(tile.width * kWordBytes - chunk * kChunkBytes);
  const Hasher hasher(secret, chunk % Hasher::kLanes);

  uint4 loaded[kPasses];
  TileScan found{};
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    // Rows below the picture repeat its last row. That would only affect the digest, which leaves them out.
    const size_t at = static_cast<size_t>(tile.y + min(firstRow + pass * kRows, tile.height - 1)) * stride + x;
    const uint4 a = loaded[pass] = __ldg(reinterpret_cast<const uint4*>(current + at));
    if (before == nullptr) continue;
    const uint4 b = __ldg(reinterpret_cast<const uint4*>(before + at));
    found.changedBits |=
        ((a.x ^ b.x) & inside.x) | ((a.y ^ b.y) & inside.y) | ((a.z ^ b.z) & inside.z) | ((a.w ^ b.w) & inside.w);
  }
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    const int y = firstRow + pass * kRows;
    const uint4 a{loaded[pass].x & inside.x, loaded[pass].y & inside.y, loaded[pass].z & inside.z,
                  loaded[pass].w & inside.w};
    found.setBits |= a.x | a.y | a.z | a.w;
    found.clearBits |= (a.x ^ inside.x) | (a.y ^ inside.y) | (a.z ^ inside.z) | (a.w ^ inside.w);
    const uint64_t hash = hasher(a, pieceSeed(tile.plane, tile.y + y, x - chunk % Hasher::kLanes * kChunkBytes));
    if (chunk % Hasher::kLanes == 0 && inside.x != 0 && y < tile.height) found.digest += hash;
  }
  return {warpSum(found.digest), foldToWord<kWordBytes>(warpOr(found.setBits)),
          foldToWord<kWordBytes>(warpOr(found.clearBits)), warpOr(found.changedBits)};
}

// Neighbouring blocks take the same tile of successive frames. A tile is read once for its own frame and once for the
// next, and so the second read comes from the cache.
__global__ void __launch_bounds__(kThreads)
    analyseTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ StepPictures step,
                 const __grid_constant__ HashSecret secret, FrameStats* frameStats, uint8_t* changed) {
  __shared__ TileScan perWarp[kWarps];
  const int frame = static_cast<int>(blockIdx.x % step.count);
  const int index = static_cast<int>(blockIdx.x / step.count);
  const Tile tile = geometry.tile(index);
  const PlaneGeometry& plane = geometry.plane[tile.plane];
  const uint8_t* current = step.frame(frame) + plane.offset;
  const bool compare = changed != nullptr && step.before(frame) != nullptr;
  const uint8_t* before = compare ? step.before(frame) + plane.offset : nullptr;
  TileScan found = plane.layout.wordBytes == 4   ? scanTile<4>(tile, plane.stride, current, before, secret)
                   : plane.layout.wordBytes == 2 ? scanTile<2>(tile, plane.stride, current, before, secret)
                                                 : scanTile<1>(tile, plane.stride, current, before, secret);
  if (threadIdx.x % kWarpLanes == 0) perWarp[threadIdx.x / kWarpLanes] = found;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < kWarps; ++warp) {
    found.digest += perWarp[warp].digest;
    found.setBits |= perWarp[warp].setBits;
    found.clearBits |= perWarp[warp].clearBits;
    found.changedBits |= perWarp[warp].changedBits;
  }
  FrameStats& stats = frameStats[frame];
  atomicAdd64(&stats.digest, found.digest);
  if (changed == nullptr) return;
  const bool differs = !compare || found.changedBits != 0;
  changed[static_cast<size_t>(frame) * geometry.tiles + index] = differs ? 1 : 0;
  if (differs) atomicAdd(&stats.changedTiles, 1U);
  atomicOr(&stats.setBits[tile.plane], found.setBits);
  atomicOr(&stats.clearBits[tile.plane], found.clearBits);
}

}  // namespace

void analyseFrames(const Geometry& geometry, const StepPictures& step, FrameStats* frameStats, uint8_t* changed,
                   const Stream& stream) {
  stream.zero(frameStats, sizeof(FrameStats) * step.count);
  analyseTiles<<<geometry.tiles * step.count, kThreads, 0, stream.get()>>>(geometry, step, hashSecret(), frameStats,
                                                                           changed);
  checkLaunch();
}

cudaError_t probeKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, analyseTiles);
}

}  // namespace rdv::gpu
