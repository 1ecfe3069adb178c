#include <cub/block/block_scan.cuh>

#include "gpu/tiled/layout.h"

namespace rdv::tiled {
namespace {

using gpu::DecodeStep;
using gpu::EncodeStep;
using Offsets = KeyOrDelta<uint64_t>;

constexpr int kScanThreads = 512;

// A block takes one frame, and turns its tiles' lengths into offsets, for a key frame and for a delta at once.
__global__ void __launch_bounds__(kScanThreads)
    placeTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ EncodeStep step,
               EncodeScratch scratch) {
  using Scan = cub::BlockScan<Offsets, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const int frame = static_cast<int>(blockIdx.x);
  const size_t first = static_cast<size_t>(frame) * geometry.tiles;
  const auto start = static_cast<uint64_t>(firstTileAt(geometry));
  const auto add = [](const Offsets& a, const Offsets& b) { return Offsets{a.key + b.key, a.delta + b.delta}; };
  Offsets end{start, start};
  for (int base = 0; base < geometry.tiles && !scratch.isRepeat(step, frame); base += kScanThreads) {
    const int index = base + static_cast<int>(threadIdx.x);
    const auto bytes = index < geometry.tiles ? scratch.tileBytes[first + index] : KeyOrDelta<uint16_t>{};
    Offsets at{};
    Offsets total{};
    Scan(storage).ExclusiveScan(Offsets{bytes.key, bytes.delta}, at, end, add, total);
    if (index < geometry.tiles) scratch.tileAt[first + index] = at;
    end = add(end, total);
    __syncthreads();
  }
  if (threadIdx.x == 0) scratch.packetBytes[frame] = end;
}

// Each frame's kind depends on those before it, so one thread walks through the frames. The other threads first fetch
// its inputs into shared memory, one frame each, and store its results afterwards.
__global__ void __launch_bounds__(gpu::kMaxStepFrames)
    chooseKinds(const __grid_constant__ EncodeStep step, EncodeScratch scratch) {
  __shared__ Offsets sizes[gpu::kMaxStepFrames];
  __shared__ bool changed[gpu::kMaxStepFrames];
  __shared__ gpu::PacketRecord records[gpu::kMaxStepFrames];
  const int thread = static_cast<int>(threadIdx.x);
  sizes[thread] = scratch.packetBytes[thread];
  changed[thread] = scratch.frameStats[thread].changedTiles != 0;
  records[thread].digest = scratch.frameStats[thread].digest;
  __syncthreads();
  if (thread == 0) {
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
  step.records[thread] = records[thread];
}

__device__ void reportDamage(const DecodeStep& step, int frame, Damage damage) {
  atomicMax(&step.damage[frame], static_cast<uint32_t>(damage));
}

// A block takes one frame.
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
      const LiveComponents live = listed ? loadPlaneHeader(packet, plane) : LiveComponents{};
      const bool fits = live.fits(geometry.plane[plane].layout) && (hasDeltas || place.kind == FrameKind::kKey);
      const bool readable = end + at + bytes <= place.bytes && bytes <= kMaxTileBytes;
      if (!fits || !readable) reportDamage(step, frame, fits ? Damage::kLength : Damage::kValue);
      entries[static_cast<size_t>(index) * step.count + frame] = {place.at + end + at, live.constants,
                                                                  static_cast<uint16_t>(bytes), live.set,
                                                                  fits && readable ? place.kind : FrameKind::kRepeat};
    }
    end += total;
    __syncthreads();
  }
  if (threadIdx.x == 0 && end != place.bytes) reportDamage(step, frame, Damage::kLength);
}

}  // namespace

void launchLayout(const Geometry& geometry, const EncodeStep& step, const EncodeScratch& scratch,
                  const gpu::Stream& stream) {
  placeTiles<<<step.pictures.count, kScanThreads, 0, stream.get()>>>(geometry, step, scratch);
  chooseKinds<<<1, step.pictures.count, 0, stream.get()>>>(step, scratch);
}

// dpcm-gr grows the most. An area of 8x8 words takes at most its raw words and a length of 7 bits for each of 16 units,
// which is 14 bytes. One byte more covers the padding at the end of a tile.
size_t packetBytesBound(const Geometry& geometry) {
  size_t bytes = firstTileAt(geometry);
  for (int p = 0; p < geometry.planes; ++p) {
    const PlaneGeometry& plane = geometry.plane[p];
    bytes +=
        static_cast<size_t>(divideUp(plane.width, 8)) * divideUp(plane.height, 8) * (64 * plane.layout.wordBytes + 15);
  }
  return bytes;
}

void launchFindTiles(const Geometry& geometry, const DecodeStep& step, bool hasDeltas, TileEntry* entries,
                     const gpu::Stream& stream) {
  findTiles<<<step.count, kScanThreads, 0, stream.get()>>>(geometry, step, hasDeltas, entries);
}

}  // namespace rdv::tiled
