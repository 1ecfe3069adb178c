#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <cstring>

#include "gpu/batch/digest.cuh"
#include "gpu/batch/frame_stats.h"

namespace rdv::gpu {
namespace {

constexpr int kThreads = 128;
constexpr int kWarps = kThreads / kWarpLanes;

struct Findings {
  uint64_t digest;
  uint32_t setBits;
  uint32_t clearBits;
  uint32_t changedBits;
};

template <int kWordBytes>
__device__ uint32_t foldToWord(uint32_t bits) {
  if (kWordBytes < 4) bits = (bits | bits >> 16) & 0xFFFF;
  if (kWordBytes < 2) bits = (bits | bits >> 8) & 0xFF;
  return bits;
}

// A thread takes 16 bytes of every few rows. `now` and `before` point at the plane.
template <int kWordBytes>
__device__ Findings scanTile(const Tile& tile, uint32_t stride, const uint8_t* now, const uint8_t* before,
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

  uint4 fresh[kPasses];
  Findings found{};
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    // Rows below the picture repeat its last, which changes nothing but the digest.
    const size_t at = static_cast<size_t>(tile.y + min(firstRow + pass * kRows, tile.height - 1)) * stride + x;
    const uint4 a = fresh[pass] = __ldg(reinterpret_cast<const uint4*>(now + at));
    if (before == nullptr) continue;
    const uint4 b = __ldg(reinterpret_cast<const uint4*>(before + at));
    found.changedBits |=
        ((a.x ^ b.x) & inside.x) | ((a.y ^ b.y) & inside.y) | ((a.z ^ b.z) & inside.z) | ((a.w ^ b.w) & inside.w);
  }
#pragma unroll
  for (int pass = 0; pass < kPasses; ++pass) {
    const int y = firstRow + pass * kRows;
    const uint4 a{fresh[pass].x & inside.x, fresh[pass].y & inside.y, fresh[pass].z & inside.z,
                  fresh[pass].w & inside.w};
    found.setBits |= a.x | a.y | a.z | a.w;
    found.clearBits |= (a.x ^ inside.x) | (a.y ^ inside.y) | (a.z ^ inside.z) | (a.w ^ inside.w);
    const uint64_t hash = hasher(a, pieceSeed(tile.plane, tile.y + y, x - chunk % Hasher::kLanes * kChunkBytes));
    if (chunk % Hasher::kLanes == 0 && inside.x != 0 && y < tile.height) found.digest += hash;
  }
  return {laneSum(found.digest), foldToWord<kWordBytes>(laneOr(found.setBits)),
          foldToWord<kWordBytes>(laneOr(found.clearBits)), laneOr(found.changedBits)};
}

// Neighbouring blocks take one tile of successive frames, so its second reading comes from the cache.
__global__ void __launch_bounds__(kThreads)
    surveyTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ StepPictures step,
                const __grid_constant__ HashSecret secret, FrameStats* tallies, uint8_t* changed) {
  __shared__ Findings ofWarps[kWarps];
  const int frame = static_cast<int>(blockIdx.x % step.count);
  const int index = static_cast<int>(blockIdx.x / step.count);
  const Tile tile = geometry.tile(index);
  const PlaneGeometry& plane = geometry.plane[tile.plane];
  const uint8_t* now = step.frame(frame) + plane.offset;
  const bool compare = changed != nullptr && step.before(frame) != nullptr;
  const uint8_t* before = compare ? step.before(frame) + plane.offset : nullptr;
  Findings found = plane.layout.wordBytes == 4   ? scanTile<4>(tile, plane.stride, now, before, secret)
                   : plane.layout.wordBytes == 2 ? scanTile<2>(tile, plane.stride, now, before, secret)
                                                 : scanTile<1>(tile, plane.stride, now, before, secret);
  if (threadIdx.x % kWarpLanes == 0) ofWarps[threadIdx.x / kWarpLanes] = found;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < kWarps; ++warp) {
    found.digest += ofWarps[warp].digest;
    found.setBits |= ofWarps[warp].setBits;
    found.clearBits |= ofWarps[warp].clearBits;
    found.changedBits |= ofWarps[warp].changedBits;
  }
  FrameStats& tally = tallies[frame];
  atomicAdd64(&tally.digest, found.digest);
  if (changed == nullptr) return;
  const bool differs = !compare || found.changedBits != 0;
  changed[static_cast<size_t>(frame) * geometry.tiles + index] = differs ? 1 : 0;
  if (differs) atomicAdd(&tally.changedTiles, 1U);
  atomicOr(&tally.setBits[tile.plane], found.setBits);
  atomicOr(&tally.clearBits[tile.plane], found.clearBits);
}

}  // namespace

HashSecret hashSecret() {
  std::array<uint8_t, XXH3_SECRET_DEFAULT_SIZE> bytes{};
  XXH3_generateSecret_fromSeed(bytes.data(), 0);
  HashSecret secret{};
  std::memcpy(secret.data(), bytes.data(), sizeof secret);
  return secret;
}

void survey(const Geometry& geometry, const StepPictures& step, FrameStats* tallies, uint8_t* changed,
            const Stream& stream) {
  stream.zero(tallies, sizeof(FrameStats) * step.count);
  surveyTiles<<<geometry.tiles * step.count, kThreads, 0, stream.get()>>>(geometry, step, hashSecret(), tallies,
                                                                          changed);
  checkLaunch();
}

cudaError_t probeKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, surveyTiles);
}

}  // namespace rdv::gpu
