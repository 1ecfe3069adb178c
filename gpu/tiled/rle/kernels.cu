// The kernels of rle (docs/format/rle.md). Both mark the words that start runs, and number the runs with a prefix sum
// of the marks (values.cuh). The encoder finds the starts by comparing neighbours, and the decoder by a prefix sum of
// the runs' lengths.

#include <cub/block/block_scan.cuh>

#include "codec/tiled/rle/format.h"
#include "gpu/tiled/decode.cuh"
#include "gpu/tiled/encode.cuh"
#include "gpu/tiled/kernel_factories.h"
#include "gpu/tiled/values.cuh"

namespace rdv::rle {
namespace {

using tiled::CodedTile, tiled::KeyOrDelta, tiled::Ranks, tiled::Square, tiled::SquarePlace, tiled::TileBytes,
    tiled::TileDecodeKernels, tiled::TileEncodeKernels, tiled::TileSource, tiled::ValueRules, tiled::kNoDelta,
    tiled::kSquareSide, tiled::kSquareWords, tiled::kSquaresAcross, tiled::kTileThreads, tiled::rankMarks,
    tiled::tileSum;

static_assert(kMaxRunRows == kSquareSide, "so that half a warp sees all that decides its runs");

// Returns the marks of this thread's words that start runs. The leftmost thread of a strip compares with the end of the
// row above. Words beyond the picture repeat the last of their row, so the strip's last thread always holds that.
__device__ __forceinline__ uint32_t markStarts(const SquarePlace& place, const Square& words) {
  const bool leftmost = place.left() == 0;
  const int toTheLeft = static_cast<int>(threadIdx.x + kSquaresAcross - 1) % kSquaresAcross;
  uint32_t marks = 0;
  uint32_t endOfRowAbove = 0;
#pragma unroll
  for (int y = 0; y < kSquareSide; ++y) {
    const uint32_t neighbour =
        __shfl_sync(gpu::kAllLanes, words[y * kSquareSide + kSquareSide - 1], toTheLeft, kSquaresAcross);
    uint32_t last = leftmost ? endOfRowAbove : neighbour;
    endOfRowAbove = neighbour;
#pragma unroll
    for (int x = 0; x < kSquareSide; ++x) {
      const int i = y * kSquareSide + x;
      marks |= startsRun(place.left() + x, y, words[i], last) ? 1U << i : 0;
      last = words[i];
    }
  }
  return marks & place.inside();
}

// Returns this thread's marks, or nothing in every thread if the runs do not fill the tile.
__device__ __forceinline__ std::optional<uint32_t> markRuns(const CodedTile& coded, uint32_t runs) {
  using Scan = cub::BlockScan<uint32_t, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ uint32_t starts[kTileWords / 32 + 1];  // a bit for each word of the tile
  if (threadIdx.x <= kTileWords / 32) starts[threadIdx.x] = 0;
  const uint32_t runsPerThread = (runs + kTileThreads - 1) / kTileThreads;
  const uint32_t first = min(threadIdx.x * runsPerThread, runs);
  const uint32_t end = min(first + runsPerThread, runs);
  const uint8_t* counts = coded.data.bytes();
  uint32_t own = 0;
  for (uint32_t run = first; run < end; ++run) own += counts[run] + 1U;
  uint32_t at = 0;
  uint32_t total = 0;
  Scan(storage).ExclusiveSum(own, at, total);
  if (total != static_cast<uint32_t>(coded.shape.words())) return std::nullopt;
  __syncthreads();
  for (uint32_t run = first; run < end; at += counts[run++] + 1U) atomicOr(&starts[at / 32], 1U << at % 32);
  __syncthreads();
  const uint32_t inside = coded.place.inside();
  const Ranks places = rankAll(coded.shape.tile, coded.place);
  uint32_t marks = 0;
#pragma unroll
  for (int y = 0; y < kSquareSide; ++y) {
    if ((inside >> (4 * y) & 1) == 0) break;
    const uint32_t place = places.first[y];
    marks |= (__funnelshift_r(starts[place / 32], starts[place / 32 + 1], place) & 15) << (4 * y);
  }
  return marks & inside;
}

struct Rle : tiled::InRasterOrder {
  static constexpr bool kHasDeltas = false;

  static __device__ __forceinline__ KeyOrDelta<uint16_t> measure(const TileSource& source) {
    const uint32_t runs = tileSum(__popc(markStarts(source.place, source.current())));
    return {static_cast<uint16_t>(TileRules(source.shape).bytes(runs)), kNoDelta};
  }

  static __device__ __forceinline__ void write(const TileSource& source, uint32_t bytes, TileBytes& out) {
    __shared__ uint8_t starts[kTileWords + 1];  // modulo 256, which is enough since no run is longer
    const Square current = source.current();
    const Ranks places = rankAll(source.shape.tile, source.place);
    const bool raw = bytes == TileRules(source.shape).rawBytes();
    const uint32_t marks = raw ? source.place.inside() : markStarts(source.place, current);
    const Ranks ranks = raw ? places : rankMarks(marks);
    storeValues(ValueRules(source.shape), current, marks, ranks, out.bytes() + (raw ? 0 : ranks.total));
    if (raw) return;
#pragma unroll
    for (int i = 0; i < kSquareWords; ++i) {
      if ((marks >> i & 1) != 0)
        starts[ranks.of(marks, i)] = static_cast<uint8_t>(places.first[i / kSquareSide] + i % kSquareSide);
    }
    if (threadIdx.x == 0) starts[ranks.total] = static_cast<uint8_t>(places.total);
    __syncthreads();
    for (uint32_t run = threadIdx.x; run < ranks.total; run += kTileThreads) {
      out.bytes()[run] = static_cast<uint8_t>(starts[run + 1] - starts[run] - 1);
    }
  }

  static __device__ __forceinline__ Damage decode(const CodedTile& coded, Square& words) {
    const ValueRules rules(coded.shape);
    const TileRules tile(coded.shape);
    if (coded.bytes == tile.rawBytes()) {
      loadValues(rules, coded.data, 0, coded.place.inside(), rankAll(coded.shape.tile, coded.place), words);
      return Damage::kNone;
    }
    const uint32_t runs = tile.runCount(coded.bytes);
    const std::optional<uint32_t> marks = markRuns(coded, runs);
    if (!marks) return Damage::kLength;
    const Ranks ranks = rankMarks(*marks);
#pragma unroll
    for (int i = 0; i < kSquareWords; ++i) {
      // A word that starts no run equals the word before it. In the square's first column, that word belongs to another
      // thread, so the value is loaded from the last run that starts earlier.
      const uint32_t starts = *marks >> i & 1;
      words[i] = starts == 0 && i % kSquareSide != 0
                     ? words[i - 1]
                     : loadValue(rules, coded.data, runs, ranks.of(*marks, i) + starts - 1);
    }
    return Damage::kNone;
  }
};

}  // namespace

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames,
                                                      tiled::KeySchedule keys) {
  return std::make_unique<TileEncodeKernels<Rle>>(geometry, stepFrames, keys);
}

std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames) {
  return std::make_unique<TileDecodeKernels<Rle>>(geometry, stepFrames);
}

}  // namespace rdv::rle
