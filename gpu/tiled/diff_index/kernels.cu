// The kernels of diff-index (docs/format/diff-index.md). As in the paper, they compare the tile with the frame before,
// write the index, and compact the changed words with a prefix sum (values.cuh).

#include "codec/tiled/diff_index/format.h"
#include "gpu/tiled/decode.cuh"
#include "gpu/tiled/encode.cuh"
#include "gpu/tiled/kernel_factories.h"
#include "gpu/tiled/values.cuh"

namespace rdv::diff_index {
namespace {

using tiled::CodedTile, tiled::KeyOrDelta, tiled::Ranks, tiled::Square, tiled::SquarePlace, tiled::TileBytes,
    tiled::TileDecodeKernels, tiled::TileEncodeKernels, tiled::TileSource, tiled::ValueRules, tiled::kSquareSide,
    tiled::kSquareWords, tiled::rankMarks, tiled::tileSum;

__device__ __forceinline__ uint32_t changedWords(const SquarePlace& place, const Square& current,
                                                 const Square& before) {
  uint32_t marks = 0;
#pragma unroll
  for (int i = 0; i < kSquareWords; ++i) marks |= current[i] != before[i] ? 1U << i : 0;
  return marks & place.inside();
}

// Calls visit(y, offset) for each row of the square, with the offset of its byte in the index. Two neighbouring threads
// share each byte, with four bits each.
template <class Visit>
__device__ __forceinline__ void forIndexBytes(const Tile& tile, const SquarePlace& place, const Visit& visit) {
  const int rowBytes = indexRowBytes(tile);
#pragma unroll
  for (int y = 0; y < kSquareSide; ++y) {
    if (place.top() + y < tile.height && place.left() / 8 < rowBytes)
      visit(y, (place.top() + y) * rowBytes + place.left() / 8);
  }
}

struct DiffIndex : tiled::InRasterOrder {
  static constexpr bool kHasDeltas = true;
  using UnchangedDelta = diff_index::UnchangedDelta;

  static __device__ __forceinline__ KeyOrDelta<uint16_t> measure(const TileSource& source) {
    const uint32_t changed =
        source.hasBefore() ? tileSum(__popc(changedWords(source.place, source.current(), source.before()))) : 0;
    return {static_cast<uint16_t>(keyBytes(source.shape)), static_cast<uint16_t>(deltaBytes(source.shape, changed))};
  }

  static __device__ __forceinline__ void write(const TileSource& source, uint32_t /*bytes*/, TileBytes& out) {
    const Tile& tile = source.shape.tile;
    const SquarePlace& place = source.place;
    const Square current = source.current();
    const bool delta = source.hasBefore();
    const uint32_t marks = delta ? changedWords(place, current, source.before()) : place.inside();
    const uint32_t toTheRight = __shfl_xor_sync(gpu::kAllLanes, marks, 1);
    if (delta && place.left() % 8 == 0) {
      forIndexBytes(tile, place, [&](int y, int at) {
        out.bytes()[at] = static_cast<uint8_t>((marks >> (4 * y) & 15) | toTheRight >> (4 * y) << 4);
      });
    }
    storeValues(ValueRules(source.shape), current, marks, delta ? rankMarks(marks) : rankAll(tile, place),
                out.bytes() + (delta ? indexBytes(tile) : 0));
  }

  static __device__ __forceinline__ Damage decode(const CodedTile& coded, Square& words) {
    const Tile& tile = coded.shape.tile;
    const SquarePlace& place = coded.place;
    const uint32_t valuesAt = coded.delta ? indexBytes(tile) : 0;
    if (coded.bytes < valuesAt) return Damage::kLength;
    uint32_t marks = coded.delta ? 0 : place.inside();
    if (coded.delta) {
      forIndexBytes(tile, place,
                    [&](int y, int at) { marks |= (coded.data.bytes()[at] >> place.left() % 8 & 15) << (4 * y); });
    }
    const Ranks ranks = coded.delta ? rankMarks(marks) : rankAll(tile, place);
    const ValueRules rules(coded.shape);
    if ((marks & ~place.inside()) != 0) return Damage::kValue;
    if (valuesAt + ranks.total * rules.bytes != coded.bytes) return Damage::kLength;
    loadValues(rules, coded.data, valuesAt, marks, ranks, words);
    return Damage::kNone;
  }
};

}  // namespace

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames,
                                                      tiled::KeySchedule keys) {
  return std::make_unique<TileEncodeKernels<DiffIndex>>(geometry, stepFrames, keys);
}

std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames) {
  return std::make_unique<TileDecodeKernels<DiffIndex>>(geometry, stepFrames);
}

}  // namespace rdv::diff_index
