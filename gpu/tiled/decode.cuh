#pragma once

#include "gpu/tiled/layout.h"
#include "gpu/tiled/tile_bytes.cuh"

// The decoding kernel of all tiled codecs (docs/format/tiled.md). A tile depends only on itself in the frame before. So
// once layout.cu has found every tile's bytes, one CUDA block takes a tile through all frames of the step, and keeps
// its words in registers (square.cuh). A codec without deltas gets a block for each tile of each frame instead.
//
// `Codec` has kHasDeltas, UnchangedDelta and placeOf as in encode.cuh, and decode(tile, words). The whole block calls
// that to update each thread's words, and it returns the damage that this thread saw.
namespace rdv::tiled {

struct CodedTile {
  TileShape shape;
  const SquarePlace& place;
  const TileBytes& data;
  uint32_t bytes;
  bool delta;
};

// Returns whether the tile's data is the delta of an unchanged tile. The whole block calls this, and it is a barrier.
template <class Unchanged>
__device__ __forceinline__ bool isUnchangedDelta(const CodedTile& tile) {
  const Unchanged unchanged(tile.shape);
  bool same = tile.delta && tile.bytes == static_cast<uint32_t>(unchanged.bytes);
  // There has been no barrier since copyFrom, so a thread looks only at the words that it has fetched itself.
  for (int word = static_cast<int>(threadIdx.x); same && 4 * word < unchanged.bytes; word += kTileThreads) {
    for (int i = 4 * word; i < min(4 * word + 4, unchanged.bytes); ++i)
      same = same && tile.data.bytes()[i] == unchanged.byteAt(i);
  }
  return __syncthreads_and(same ? 1 : 0) != 0;
}

// The constants are put in even if the tile is unchanged, since they may differ from those of the frame before.
template <class Codec>
__device__ __forceinline__ Damage decodeTile(const CodedTile& tile, Square& words) {
  Damage damage = Damage::kNone;
  if constexpr (Codec::kHasDeltas) {
    if (!isUnchangedDelta<typename Codec::UnchangedDelta>(tile)) damage = Codec::decode(tile, words);
  } else {
    __syncthreads();
    damage = Codec::decode(tile, words);
  }
  const uint32_t liveMask = tile.shape.live.mask(tile.shape.layout);
#pragma unroll
  for (uint32_t& word : words) word = (word & liveMask) | tile.shape.live.constants;
  return damage;
}

template <class Codec>
__global__ void __launch_bounds__(kTileThreads, 4)
    decodeTiles(const __grid_constant__ Geometry geometry, gpu::DecodeStep step, const TileEntry* allEntries) {
  __shared__ TileEntry entries[Codec::kHasDeltas ? gpu::kMaxStepFrames : 1];
  __shared__ TileBytes data;
  static_assert(gpu::kMaxStepFrames <= kTileThreads);
  const int first = static_cast<int>(blockIdx.y);
  const int frames = Codec::kHasDeltas ? step.count : 1;
  const int thread = static_cast<int>(threadIdx.x);
  const Tile tile = geometry.tile(static_cast<int>(blockIdx.x));
  const PlaneGeometry& plane = geometry.plane[tile.plane];
  const SquarePlace place = Codec::placeOf(plane, tile);
  if (thread < frames) entries[thread] = allEntries[static_cast<size_t>(blockIdx.x) * step.count + first + thread];
  Square words = Codec::kHasDeltas && step.before != nullptr ? place.load(step.before) : Square{};
  for (int frame = first; frame < first + frames; ++frame) {
    __syncthreads();
    const TileEntry entry = entries[frame - first];
    // Steps hold no repeats. This kind marks a tile that cannot be read, whose damage is already reported.
    if (entry.kind == FrameKind::kRepeat) return;
    data.copyFrom(step.input + entry.at, entry.bytes);
    const TileShape shape{tile, plane.layout, {entry.liveSet, entry.constants}};
    const Damage damage = decodeTile<Codec>({shape, place, data, entry.bytes, entry.kind == FrameKind::kDelta}, words);
    if (damage != Damage::kNone) atomicMax(&step.damage[frame], static_cast<uint32_t>(damage));
    place.store(words, step.pictures + step.places[frame].picture * geometry.bytes);
  }
}

template <class Codec>
class TileDecodeKernels final : public gpu::DecodeKernels {
 public:
  TileDecodeKernels(const Geometry& geometry, size_t stepFrames)
      : geometry_(geometry), entries_(stepFrames * geometry.tiles) {}

  [[nodiscard]] bool paintsInOrder() const override { return Codec::kHasDeltas; }

  void paint(const gpu::DecodeStep& step, const gpu::Stream& stream) override {
    launchFindTiles(geometry_, step, Codec::kHasDeltas, entries_.get(), stream);
    const dim3 grid(geometry_.tiles, Codec::kHasDeltas ? 1 : step.count);
    decodeTiles<Codec><<<grid, kTileThreads, 0, stream.get()>>>(geometry_, step, entries_.get());
    gpu::checkLaunch();
  }

 private:
  Geometry geometry_;
  gpu::DeviceArray<TileEntry> entries_;
};

}  // namespace rdv::tiled
