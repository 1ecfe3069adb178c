#pragma once

#include <cub/block/block_reduce.cuh>

#include "gpu/batch/frame_stats.h"
#include "gpu/tiled/layout.h"
#include "gpu/tiled/tile_bytes.cuh"

// The encoding kernels of all tiled codecs (docs/format/tiled.md). A step takes four passes: compute the frames'
// statistics, measure every tile, lay the packets out (layout.h), and write every tile to its place. One CUDA block
// works on one tile of one frame (square.cuh). The template parameter `Codec` is a class with:
// - kHasDeltas, and if that is true, the UnchangedDelta of its format.h.
// - placeOf(plane, tile), which returns this thread's square.
// - measure(source), which returns the tile's length as a key frame and as a delta. Only thread 0's result counts.
// - write(source, bytes, out), which builds the tile's data in shared memory.
// The whole block calls the last two.
namespace rdv::tiled {

// The pixels of the tile that a block encodes. The functions load this thread's square.
struct TileSource {
  TileShape shape;
  SquarePlace place;
  const uint8_t* picture;
  const uint8_t* pictureBefore;  // null unless the tile has changed and may be a delta

  [[nodiscard]] __device__ bool hasBefore() const { return pictureBefore != nullptr; }
  [[nodiscard]] __device__ __forceinline__ Square current() const { return place.load(picture); }
  [[nodiscard]] __device__ __forceinline__ Square before() const { return place.load(pictureBefore); }
};

// What a codec without deltas gives as a delta's length. It is longer than any tile, so a key frame always wins.
inline constexpr uint16_t kNoDelta = UINT16_MAX;

// Sums over the block. Only thread 0 gets the result.
__device__ __forceinline__ uint32_t tileSum(uint32_t value) {
  using Reduce = cub::BlockReduce<uint32_t, kTileThreads>;
  __shared__ Reduce::TempStorage storage;
  return Reduce(storage).Sum(value);
}

// Says which tile of which frame this block has. Neighbouring blocks take the same tile of successive frames, so that
// its second read, as the frame before, comes from the cache.
struct TileJob {
  int frame;
  int index;
  size_t entry;  // its index in the arrays of EncodeScratch that have an entry for each tile

  __device__ TileJob(const Geometry& geometry, const gpu::EncodeStep& step)
      : frame(static_cast<int>(blockIdx.x % step.pictures.count)),
        index(static_cast<int>(blockIdx.x / step.pictures.count)),
        entry(static_cast<size_t>(frame) * geometry.tiles + index) {}

  template <class Codec>
  [[nodiscard]] __device__ __forceinline__ TileSource source(const Geometry& geometry, const gpu::EncodeStep& step,
                                                             const EncodeScratch& scratch, bool key) const {
    const Tile tile = geometry.tile(index);
    const PlaneGeometry& plane = geometry.plane[tile.plane];
    const bool hasBefore = Codec::kHasDeltas && !key && scratch.changed[entry] != 0;
    return {{tile, plane.layout, scratch.frameStats[frame].live(geometry, tile.plane)},
            Codec::placeOf(plane, tile),
            step.pictures.frame(frame),
            hasBefore ? step.pictures.before(frame) : nullptr};
  }
};

template <class Codec>
__global__ void __launch_bounds__(kTileThreads)
    measureTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ gpu::EncodeStep step,
                 EncodeScratch scratch) {
  const TileJob job(geometry, step);
  if (scratch.isRepeat(step, job.frame)) return;
  const KeyOrDelta<uint16_t> bytes =
      Codec::measure(job.source<Codec>(geometry, step, scratch, step.mustBeKey[job.frame]));
  if (threadIdx.x == 0) scratch.tileBytes[job.entry] = bytes;
}

template <class Codec>
__global__ void __launch_bounds__(kTileThreads)
    writeTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ gpu::EncodeStep step,
               EncodeScratch scratch) {
  __shared__ TileBytes data;
  const TileJob job(geometry, step);
  const gpu::PacketRecord record = step.records[job.frame];
  if (record.kind == FrameKind::kRepeat) return;
  const bool key = record.kind == FrameKind::kKey;
  const TileSource source = job.source<Codec>(geometry, step, scratch, key);
  const uint32_t bytes = key ? scratch.tileBytes[job.entry].key : scratch.tileBytes[job.entry].delta;
  uint8_t* packet = step.output + record.at;
  uint8_t* out = packet + (key ? scratch.tileAt[job.entry].key : scratch.tileAt[job.entry].delta);
  if (threadIdx.x == 0) {
    const int plane = source.shape.tile.plane;
    storeLittle(packet + tileLengthAt(geometry, job.index), kTileLengthBytes, bytes);
    if (job.index == geometry.plane[plane].firstTile) storePlaneHeader(packet, plane, source.shape.live);
  }
  if constexpr (Codec::kHasDeltas) {
    if (!key && !source.hasBefore()) {
      const typename Codec::UnchangedDelta unchanged(source.shape);
      for (int i = static_cast<int>(threadIdx.x); i < unchanged.bytes; i += kTileThreads) out[i] = unchanged.byteAt(i);
      return;
    }
  }
  Codec::write(source, bytes, data);
  __syncthreads();
  data.copyTo(out, bytes);
}

template <class Codec>
class TileEncodeKernels final : public gpu::EncodeKernels {
 public:
  TileEncodeKernels(const Geometry& geometry, size_t stepFrames, KeySchedule keys)
      : geometry_(geometry),
        frameStats_(stepFrames),
        changed_(stepFrames * geometry.tiles),
        tileBytes_(stepFrames * geometry.tiles),
        tileAt_(stepFrames * geometry.tiles),
        packetBytes_(stepFrames) {
    gpu::copyBytes(schedule_.get(), &keys, sizeof keys);
  }

  [[nodiscard]] size_t maxPacketBytes() const override { return packetBytesBound(geometry_); }

  void launch(const gpu::EncodeStep& step, const gpu::Stream& stream) override {
    const EncodeScratch scratch{frameStats_.get(), changed_.get(),     tileBytes_.get(),
                                tileAt_.get(),     packetBytes_.get(), schedule_.get()};
    const int jobs = step.pictures.count * geometry_.tiles;
    gpu::analyseFrames(geometry_, step.pictures, scratch.frameStats, scratch.changed, stream);
    measureTiles<Codec><<<jobs, kTileThreads, 0, stream.get()>>>(geometry_, step, scratch);
    launchLayout(geometry_, step, scratch, stream);
    writeTiles<Codec><<<jobs, kTileThreads, 0, stream.get()>>>(geometry_, step, scratch);
    gpu::checkLaunch();
  }

 private:
  Geometry geometry_;
  gpu::DeviceArray<FrameStats> frameStats_;
  gpu::DeviceArray<uint8_t> changed_;
  gpu::DeviceArray<KeyOrDelta<uint16_t>> tileBytes_;
  gpu::DeviceArray<KeyOrDelta<uint64_t>> tileAt_;
  gpu::DeviceArray<KeyOrDelta<uint64_t>> packetBytes_;
  gpu::DeviceArray<KeySchedule> schedule_{1};
};

}  // namespace rdv::tiled
