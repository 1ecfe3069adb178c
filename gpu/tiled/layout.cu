#include <cub/block/block_scan.cuh>

#include "gpu/tiled/layout.h"

namespace rdv::tiled {
namespace {

using gpu::DecodeStep;
using gpu::EncodeStep;
using Place = Either<uint64_t>;

constexpr int kScanThreads = 512;

__global__ void __launch_bounds__(kScanThreads)
    placeTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ EncodeStep step,
               EncodeScratch scratch) {
  using Scan = cub::BlockScan<Place, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const int frame = static_cast<int>(blockIdx.x);
  const size_t first = static_cast<size_t>(frame) * geometry.tiles;
  const auto start = static_cast<uint64_t>(firstTileAt(geometry));
  const auto add = [](const Place& a, const Place& b) { return Place{a.key + b.key, a.delta + b.delta}; };
  Place end{start, start};
  for (int base = 0; base < geometry.tiles && !scratch.isRepeat(step, frame); base += kScanThreads) {
    const int index = base + static_cast<int>(threadIdx.x);
    const auto bytes = index < geometry.tiles ? scratch.tileBytes[first + index] : Either<uint16_t>{};
    Place at{};
    Place total{};
    Scan(storage).ExclusiveScan(Place{bytes.key, bytes.delta}, at, end, add, total);
    if (index < geometry.tiles) scratch.tileAt[first + index] = at;
    end = add(end, total);
    __syncthreads();
  }
  if (threadIdx.x == 0) scratch.packetBytes[frame] = end;
}

// The schedule is a chain, so one thread walks it, over values that all have fetched.
__global__ void __launch_bounds__(gpu::kMaxStepFrames)
    chooseKinds(const __grid_constant__ EncodeStep step, EncodeScratch scratch) {
  __shared__ Place sizes[gpu::kMaxStepFrames];
  __shared__ bool changed[gpu::kMaxStepFrames];
  __shared__ gpu::PacketRecord records[gpu::kMaxStepFrames];
  const int own = static_cast<int>(threadIdx.x);
  sizes[own] = scratch.packetBytes[own];
  changed[own] = scratch.tallies[own].changedTiles != 0;
  records[own].digest = scratch.tallies[own].digest;
  __syncthreads();
  if (own == 0) {
    KeySchedule schedule = *scratch.schedule;
    uint64_t at = 0;
    for (int frame = 0; frame < step.pictures.count; ++frame) {
      const auto [intra, inter] = sizes[frame];
      gpu::PacketRecord& record = records[frame];
      record.kind = schedule.next(step.mustBeKey[frame], changed[frame], intra, inter);
      record.bytes = record.kind == FrameKind::kKey ? intra : record.kind == FrameKind::kDelta ? inter : 0;
      record.at = at;
      at += record.bytes;
    }
    *scratch.schedule = schedule;
  }
  __syncthreads();
  step.records[own] = records[own];
}

__device__ void report(const DecodeStep& step, int frame, Damage damage) {
  atomicMax(&step.damage[frame], static_cast<uint32_t>(damage));
}

__global__ void __launch_bounds__(kScanThreads)
    findTiles(const __grid_constant__ Geometry geometry, DecodeStep step, bool hasDeltas, TileEntry* entries) {
  using Scan = cub::BlockScan<uint32_t, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const int frame = static_cast<int>(blockIdx.x);
  const gpu::PacketPlace place = step.places[frame];
  const uint8_t* packet = step.input + place.at;
  uint64_t end = firstTileAt(geometry);
  const bool hasTable = end <= place.bytes;
  for (int base = 0; base < geometry.tiles; base += kScanThreads) {
    const int index = base + static_cast<int>(threadIdx.x);
    const bool listed = hasTable && index < geometry.tiles;
    const uint32_t bytes = listed ? loadLittle(packet + tileLengthAt(geometry, index), kTileLengthBytes) : 0;
    uint32_t at = 0;
    uint32_t total = 0;
    Scan(storage).ExclusiveSum(bytes, at, total);
    if (index < geometry.tiles) {
      const int plane = geometry.planeOf(index);
      const LiveComponents live = listed ? loadLive(packet, plane) : LiveComponents{};
      const bool fits = live.fits(geometry.plane[plane].layout) && (hasDeltas || place.kind == FrameKind::kKey);
      const bool readable = end + at + bytes <= place.bytes && bytes <= kMaxTileBytes;
      if (!fits || !readable) report(step, frame, fits ? Damage::kLength : Damage::kValue);
      entries[static_cast<size_t>(index) * step.count + frame] = {place.at + end + at, live.constants,
                                                                  static_cast<uint16_t>(bytes), live.set,
                                                                  fits && readable ? place.kind : FrameKind::kRepeat};
    }
    end += total;
    __syncthreads();
  }
  if (threadIdx.x == 0 && end != place.bytes) report(step, frame, Damage::kLength);
}

}  // namespace

void launchLayout(const Geometry& geometry, const EncodeStep& step, const EncodeScratch& scratch,
                  const gpu::Stream& stream) {
  placeTiles<<<step.pictures.count, kScanThreads, 0, stream.get()>>>(geometry, step, scratch);
  chooseKinds<<<1, step.pictures.count, 0, stream.get()>>>(step, scratch);
}

// An 8x8 block takes at most its raw words and 7 bits for each of 16 units; one byte more pads a tile.
size_t mostPacketBytes(const Geometry& geometry) {
  size_t bytes = firstTileAt(geometry);
  for (int p = 0; p < geometry.planes; ++p) {
    const PlaneGeometry& plane = geometry.plane[p];
    bytes +=
        static_cast<size_t>(divideUp(plane.width, 8)) * divideUp(plane.height, 8) * (64 * plane.layout.wordBytes + 15);
  }
  return bytes;
}

void launchFind(const Geometry& geometry, const DecodeStep& step, bool hasDeltas, TileEntry* entries,
                const gpu::Stream& stream) {
  findTiles<<<step.count, kScanThreads, 0, stream.get()>>>(geometry, step, hasDeltas, entries);
}

}  // namespace rdv::tiled
