#pragma once

#include <cstring>

#include "codec/screen/encode/passes/grow.h"
#include "gpu/runtime/warp.cuh"

// The teams that run the encoder's passes on a GPU, for backend.cu: a warp for most passes, and a whole thread block
// for the colour pass. codec/screen/encode/serial_team.h explains teams, and says what each member does.
namespace rdv::screen {

using gpu::kAllLanes;
using gpu::kWarpLanes;

// On a GPU, the atomics of a team and those among all jobs are the same instructions.
struct DeviceAtomics {
  using Wide = unsigned long long;  // for CUDA's signatures

  static __device__ uint32_t atomicAdd(uint32_t* at, uint32_t value) { return ::atomicAdd(at, value); }
  static __device__ uint32_t atomicMax(uint32_t* at, uint32_t value) { return ::atomicMax(at, value); }
  static __device__ uint32_t atomicOr(uint32_t* at, uint32_t bits) { return ::atomicOr(at, bits); }
  static __device__ uint64_t atomicCas(uint64_t* at, uint64_t key) {
    return ::atomicCAS(reinterpret_cast<Wide*>(at), 0, key);
  }
  static __device__ uint32_t globalAtomicAdd(uint32_t* at, uint32_t value) { return ::atomicAdd(at, value); }
  static __device__ uint64_t globalAtomicAdd(uint64_t* at, uint64_t value) {
    return ::atomicAdd(reinterpret_cast<Wide*>(at), value);
  }
  static __device__ uint32_t globalAtomicMin(uint32_t* at, uint32_t value) { return ::atomicMin(at, value); }
  static __device__ uint64_t globalAtomicCas(uint64_t* at, uint64_t key) { return atomicCas(at, key); }
};

// The members that write have a barrier before as well as after, since other lanes may still be reading.
struct WarpTeam : DeviceAtomics {
  SharedScratch* shared;
  GlobalScratch* global;

  static __device__ int lane() { return static_cast<int>(threadIdx.x % kWarpLanes); }

  template <class Body>
  static __device__ __forceinline__ void forEach(int count, const Body& body) {
    __syncwarp();
    for (int i = lane(); i < count; i += kWarpLanes) body(i);
    __syncwarp();
  }
  template <class Body>
  static __device__ __forceinline__ void forArea(int width, int height, const Body& body) {
    forEach(width * height, [&](int i) { body(i % width, i / width); });
  }
  template <class Body>
  static __device__ __forceinline__ void forBlockRows(int rows, const Body& body) {
    forArea(kBlockSide, rows, body);
  }
  template <class Body>
  static __device__ __forceinline__ void forBlocksOfRow(uint64_t bits, const Body& body) {
    forEach(kTileSide, [&](int x) {
      if ((bits >> x & 1) != 0) body(x / kBlockSide, x % kBlockSide);
    });
  }
  template <class Body>
  static __device__ __forceinline__ void forBits(uint64_t bits, const Body& body) {
    forEach(64, [&](int bit) {
      if ((bits >> bit & 1) != 0) body(bit, countBits(bits & ((uint64_t{1} << bit) - 1)));
    });
  }
  template <class Body>
  static __device__ __forceinline__ void single(const Body& body) {
    __syncwarp();
    if (lane() == 0) body();
    __syncwarp();
  }
  template <class Body>
  static __device__ __forceinline__ auto broadcast(const Body& body) {
    decltype(body()) value{};
    single([&] { value = body(); });
    if constexpr (std::is_pointer_v<decltype(value)>) {
      return reinterpret_cast<decltype(value)>(__shfl_sync(kAllLanes, reinterpret_cast<uintptr_t>(value), 0));
    } else {
      return __shfl_sync(kAllLanes, value, 0);
    }
  }

  template <class Total = uint32_t, class Term>
  static __device__ __forceinline__ Total reduceSum(int count, const Term& term) {
    Total total = 0;
    for (int i = lane(); i < count; i += kWarpLanes) total += term(i);
    return gpu::warpSum(total);
  }
  template <class Term>
  static __device__ __forceinline__ uint32_t sumArea(int width, int height, uint32_t /*limit*/, const Term& term) {
    const int x = lane() % kBlockSide;
    const int top = lane() / kBlockSide;
    uint32_t total = 0;
    // Positions beyond the area are clamped to its edge and their terms dropped, so that all loads are in flight at
    // once.
#pragma unroll
    for (int y = top; y < top + kBlockSide; y += kWarpLanes / kBlockSide) {
      const uint32_t value = term(min(x, width - 1), min(y, height - 1));
      total += x < width && y < height ? value : 0;
    }
    return gpu::warpSum(total);
  }
  template <class Term>
  static __device__ __forceinline__ uint64_t reduceMax(int count, const Term& term) {
    uint64_t best = 0;
    for (int i = lane(); i < count; i += kWarpLanes) best = max<uint64_t>(best, term(i));
    const uint32_t high = gpu::warpMax(static_cast<uint32_t>(best >> 32));
    return uint64_t{high} << 32 | gpu::warpMax(best >> 32 == high ? static_cast<uint32_t>(best) : 0);
  }
  template <class Test>
  static __device__ __forceinline__ uint64_t ballot(int count, const Test& test) {
    const bool low = lane() < count && test(lane());
    const bool high = lane() + kWarpLanes < count && test(lane() + kWarpLanes);
    return __ballot_sync(kAllLanes, low) | uint64_t{__ballot_sync(kAllLanes, high)} << kWarpLanes;
  }

  template <class Test>
  static __device__ __forceinline__ uint64_t filterBits(uint64_t bits, const Test& test) {
    return ballot(64, [&](int bit) { return (bits >> bit & 1) != 0 && test(bit); });
  }

  static __device__ __forceinline__ uint64_t differences(const uint32_t* a, const uint32_t* b, int count) {
    if (count <= 0) return 0;
    const int i = min(lane(), count - 1);
    const int j = min(lane() + kWarpLanes, count - 1);
    const uint32_t low = a[i] ^ b[i];
    const uint32_t high = a[j] ^ b[j];
    return (__ballot_sync(kAllLanes, low != 0) | uint64_t{__ballot_sync(kAllLanes, high != 0)} << kWarpLanes) &
           bitRange(0, count);
  }

  static __device__ __forceinline__ void copyWords(uint32_t* __restrict__ to, ptrdiff_t toStride,
                                                   const uint32_t* __restrict__ from, ptrdiff_t fromStride, int width,
                                                   int height) {
    constexpr int kInFlight = 8;
    const int across = width <= kBlockSide ? kBlockSide : kWarpLanes;
    const int down = kWarpLanes / across;
    __syncwarp();
    for (int x = lane() % across; x < width; x += across) {
      for (int top = lane() / across; top < height; top += kInFlight * down) {
        std::array<uint32_t, kInFlight> words;
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) words[i] = from[min(top + i * down, height - 1) * fromStride + x];
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) {
          if (top + i * down < height) to[(top + i * down) * toStride + x] = words[i];
        }
      }
    }
    __syncwarp();
  }

  template <int kWords>
  static __device__ __forceinline__ void compact(uint32_t groups, const uint32_t* from, uint32_t* to) {
    forEach(16 * kWords, [=](int i) {
      const int group = i / kWords;
      if ((groups >> group & 1) != 0) to[__popc(groups & ((1U << group) - 1)) * kWords + i % kWords] = from[i];
    });
  }

  // A GPU needs no prefetch, since other warps run while one waits.
  static __device__ void prefetch(const uint32_t* /*words*/, ptrdiff_t /*stride*/, int /*width*/, int /*height*/) {}

  // Lanes with the same token combine their counts into one atomic addition.
  static __device__ void addToHistogram(uint32_t* histogram, const Symbol* symbols, int count) {
    for (int first = 0; first < count; first += kWarpLanes) {
      const uint32_t entry = first + lane() < count ? symbols[first + lane()].entry() : Symbol::kNoEntry;
      const uint32_t same = __match_any_sync(kAllLanes, entry);
      if (entry != Symbol::kNoEntry && lowestBit(same) == lane()) ::atomicAdd(&histogram[entry], __popc(same));
    }
  }

  // Finds the spans of 32 rows at a time, with a lane for each row.
  [[nodiscard]] __device__ Growth grow(const GrowthQuery& query) const {
    int rows = 0;
    int left = query.x - query.left;
    int right = query.right - query.x - 1;
    __syncwarp();
    for (int top = 0; rows == top && top < query.rows; top += kWarpLanes) {
      const int row = min(top + lane(), query.rows - 1);
      const uint32_t* words = query.words + row * query.stride;
      const uint32_t* source = query.source + row * query.sourceStride;
      const int count = firstLane(top + lane() >= query.rows || *words != *source);
      const int ownRight = narrowingRun<1>(words + 1, source + 1, right, count);
      const int ownLeft = narrowingRun<-1>(words - 1, source - 1, left, count);
      shared->search.left[top + lane()] = static_cast<int16_t>(query.x - ownLeft);
      shared->search.right[top + lane()] = static_cast<int16_t>(query.x + 1 + ownRight);
      left = __shfl_sync(kAllLanes, ownLeft, kWarpLanes - 1);
      right = __shfl_sync(kAllLanes, ownRight, kWarpLanes - 1);
      rows += count;
    }
    __syncwarp();
    return bestHeight(*this, query, rows);
  }

 private:
  // Returns the first lane in which the condition holds, or 32 if there is none.
  static __device__ __forceinline__ int firstLane(bool holds) {
    return lowestBit(__ballot_sync(kAllLanes, holds) | uint64_t{1} << kWarpLanes);
  }

  // Returns how many words agree, in one direction, in this lane's row and in all rows above it. A mismatch also limits
  // all rows below it, so those drop out and their lanes help to compare the rows that are left.
  template <int kDirection>
  static __device__ __forceinline__ int narrowingRun(const uint32_t* words, const uint32_t* source, int limit,
                                                     int rows) {
    constexpr int kChunk = 8;
    int run = limit;
    for (int done = 0; done < limit && rows > 0;) {
      const int rowBits = bitWidth(rows - 1);
      const int row = lane() & ((1 << rowBits) - 1);
      const int first = done + (lane() >> rowBits) * kChunk;
      const uint32_t* a = fromLane(words, min(row, rows - 1));
      const uint32_t* b = fromLane(source, min(row, rows - 1));
      int stop = limit;
#pragma unroll
      for (int i = kChunk - 1; i >= 0; --i) {
        const int at = min(first + i, limit - 1);
        if (a[kDirection * at] != b[kDirection * at]) stop = at;
      }
      for (int step = 1 << rowBits; step < kWarpLanes; step *= 2)
        stop = min(stop, __shfl_xor_sync(kAllLanes, stop, step));
      if (lane() < rows) run = stop;
      rows = firstLane(lane() >= rows || stop < limit);
      done += (kWarpLanes >> rowBits) * kChunk;
    }
    // A prefix minimum limits each row to the runs above it.
    for (int step = 1; step < kWarpLanes; step *= 2) run = min(run, __shfl_up_sync(kAllLanes, run, step));
    return run;
  }

  static __device__ __forceinline__ const uint32_t* fromLane(const uint32_t* pointer, int source) {
    return reinterpret_cast<const uint32_t*>(__shfl_sync(kAllLanes, reinterpret_cast<uintptr_t>(pointer), source));
  }
};

// The team of a whole thread block, for the colour pass, which is a single job.
struct BlockTeam : DeviceAtomics {
  static constexpr int kThreads = 1024;

  template <class Body>
  static __device__ __forceinline__ void forEach(int count, const Body& body) {
    __syncthreads();
    for (auto i = static_cast<int>(threadIdx.x); i < count; i += kThreads) body(i);
    __syncthreads();
  }
  template <class Body>
  static __device__ __forceinline__ void single(const Body& body) {
    forEach(1, [&](int) { body(); });
  }
  template <class Body>
  static __device__ __forceinline__ void forChunks(uint8_t* arena, const LiteralChunk* chunks, int count,
                                                   const Body& body) {
    forEach(count * kChunkLiterals, [&](int i) {
      const LiteralChunk chunk = chunks[i / kChunkLiterals];
      if (i % kChunkLiterals < chunk.count) body(chunk.literals(arena)[i % kChunkLiterals]);
    });
  }

  // Sorts the keys in rising order, in shared memory if they fit.
  static __device__ void sort(uint64_t* keys, int count) {
    constexpr int kSharedKeys = 4096;
    __shared__ uint64_t sharedKeys[kSharedKeys];
    if (count > kSharedKeys) {
      bitonicSort(keys, count);
      return;
    }
    forEach(count, [&](int i) { sharedKeys[i] = keys[i]; });
    bitonicSort(sharedKeys, count);
    forEach(count, [&](int i) { keys[i] = sharedKeys[i]; });
  }

 private:
  // Runs a bitonic sorting network. In this form every exchange puts the smaller key first, so any count works as if it
  // were padded with infinite keys to a power of two. With cub::BlockRadixSort for the keys that fit shared memory, the
  // whole encoder was 8% slower on an H100.
  static __device__ __forceinline__ void bitonicSort(uint64_t* keys, int count) {
    for (int size = 2; size / 2 < count; size *= 2) {
      for (int distance = size / 2; distance > 0; distance /= 2) {
        for (auto i = static_cast<int>(threadIdx.x); i < count; i += kThreads) {
          const int other = distance == size / 2 ? i ^ (size - 1) : i ^ distance;
          if (other <= i || other >= count || keys[i] <= keys[other]) continue;
          const uint64_t key = keys[i];
          keys[i] = keys[other];
          keys[other] = key;
        }
        __syncthreads();
      }
    }
  }
};

}  // namespace rdv::screen
