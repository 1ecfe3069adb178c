#pragma once

#include <cub/block/block_reduce.cuh>

#include "gpu/batch/frame_stats.h"
#include "gpu/tiled/layout.h"
#include "gpu/tiled/tile_bytes.cuh"

// After the survey: measure every tile, lay the packets out, write every tile to its place. A codec is a class with
//   kHasDeltas, and if so the format's StillTile;
//   placeOf(plane, tile), the thread's square;
//   measure(source), the tile's bytes as Either, of which only those of thread 0 count;
//   write(source, bytes, out).
// The whole block calls the last two.
namespace rdv::tiled {

struct TileSource {
  TileShape shape;
  SquarePlace place;
  const uint8_t* picture;
  const uint8_t* pictureBefore;  // null unless the tile has changed and may be a delta

  [[nodiscard]] __device__ bool moved() const { return pictureBefore != nullptr; }
  [[nodiscard]] __device__ __forceinline__ Square now() const { return place.load(picture); }
  [[nodiscard]] __device__ __forceinline__ Square before() const { return place.load(pictureBefore); }
};

// For a codec without deltas: longer than any tile.
inline constexpr uint16_t kNoDelta = UINT16_MAX;

// Only thread 0 gets it.
__device__ __forceinline__ uint32_t tileSum(uint32_t value) {
  using Reduce = cub::BlockReduce<uint32_t, kTileThreads>;
  __shared__ Reduce::TempStorage storage;
  return Reduce(storage).Sum(value);
}

// Neighbouring blocks take one tile of successive frames, so its second reading comes from the cache.
struct TileJob {
  int frame;
  int index;
  size_t slot;  // in the scratch

  __device__ TileJob(const Geometry& geometry, const gpu::EncodeStep& step)
      : frame(static_cast<int>(blockIdx.x % step.pictures.count)),
        index(static_cast<int>(blockIdx.x / step.pictures.count)),
        slot(static_cast<size_t>(frame) * geometry.tiles + index) {}

  template <class Codec>
  [[nodiscard]] __device__ __forceinline__ TileSource source(const Geometry& geometry, const gpu::EncodeStep& step,
                                                             const EncodeScratch& scratch, bool key) const {
    const Tile tile = geometry.tile(index);
    const PlaneGeometry& plane = geometry.plane[tile.plane];
    const bool moved = Codec::kHasDeltas && !key && scratch.changed[slot] != 0;
    return {{tile, plane.layout, scratch.tallies[frame].live(geometry, tile.plane)},
            Codec::placeOf(plane, tile),
            step.pictures.frame(frame),
            moved ? step.pictures.before(frame) : nullptr};
  }
};

template <class Codec>
__global__ void __launch_bounds__(kTileThreads)
    measureTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ gpu::EncodeStep step,
                 EncodeScratch scratch) {
  const TileJob job(geometry, step);
  if (scratch.isRepeat(step, job.frame)) return;
  const Either<uint16_t> bytes = Codec::measure(job.source<Codec>(geometry, step, scratch, step.mustBeKey[job.frame]));
  if (threadIdx.x == 0) scratch.tileBytes[job.slot] = bytes;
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
  const uint32_t bytes = key ? scratch.tileBytes[job.slot].key : scratch.tileBytes[job.slot].delta;
  uint8_t* packet = step.output + record.at;
  uint8_t* out = packet + (key ? scratch.tileAt[job.slot].key : scratch.tileAt[job.slot].delta);
  if (threadIdx.x == 0) {
    const int plane = source.shape.tile.plane;
    storeLittle(packet + tileLengthAt(geometry, job.index), kTileLengthBytes, bytes);
    if (job.index == geometry.plane[plane].firstTile) storeLive(packet, plane, source.shape.live);
  }
  if constexpr (Codec::kHasDeltas) {
    if (!key && !source.moved()) {
      const typename Codec::StillTile still(source.shape);
      for (int i = static_cast<int>(threadIdx.x); i < still.bytes; i += kTileThreads) out[i] = still.byteAt(i);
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
  TileEncodeKernels(const Geometry& geometry, size_t stepFrames)
      : geometry_(geometry),
        tallies_(stepFrames),
        changed_(stepFrames * geometry.tiles),
        tileBytes_(stepFrames * geometry.tiles),
        tileAt_(stepFrames * geometry.tiles),
        packetBytes_(stepFrames) {
    const KeySchedule start;
    gpu::copyBytes(schedule_.get(), &start, sizeof start);
  }

  [[nodiscard]] size_t maxPacketBytes() const override { return mostPacketBytes(geometry_); }

  void launch(const gpu::EncodeStep& step, const gpu::Stream& stream) override {
    const EncodeScratch scratch{tallies_.get(), changed_.get(),     tileBytes_.get(),
                                tileAt_.get(),  packetBytes_.get(), schedule_.get()};
    const int jobs = step.pictures.count * geometry_.tiles;
    gpu::survey(geometry_, step.pictures, scratch.tallies, scratch.changed, stream);
    measureTiles<Codec><<<jobs, kTileThreads, 0, stream.get()>>>(geometry_, step, scratch);
    launchLayout(geometry_, step, scratch, stream);
    writeTiles<Codec><<<jobs, kTileThreads, 0, stream.get()>>>(geometry_, step, scratch);
    gpu::checkLaunch();
  }

 private:
  Geometry geometry_;
  gpu::DeviceArray<FrameStats> tallies_;
  gpu::DeviceArray<uint8_t> changed_;
  gpu::DeviceArray<Either<uint16_t>> tileBytes_;
  gpu::DeviceArray<Either<uint64_t>> tileAt_;
  gpu::DeviceArray<Either<uint64_t>> packetBytes_;
  gpu::DeviceArray<KeySchedule> schedule_{1};
};

}  // namespace rdv::tiled
