#include <cub/block/block_scan.cuh>

#include "gpu/rdvideo/kernels.h"
#include "gpu/rdvideo/quadrant.cuh"

// A tile needs only itself in the frame before. So after one kernel has found every tile's bytes, a block takes a
// tile through all frames of the step with its words in registers.
namespace rdv::rdvideo {
namespace {

using gpu::DecodeStep;

constexpr int kScanThreads = 512;

struct alignas(16) TileEntry {
  uint64_t at;  // in the step's input
  uint32_t constants;
  uint16_t bytes;
  uint8_t liveSet;
  FrameKind kind;  // kRepeat in a packet that cannot be read
};

__device__ void report(const DecodeStep& step, int frame, Damage damage) {
  atomicMax(&step.damage[frame], static_cast<uint32_t>(damage));
}

// Entries hold tile after tile.
__global__ void __launch_bounds__(kScanThreads)
    findTiles(const __grid_constant__ Geometry geometry, DecodeStep step, TileEntry* entries) {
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
      const bool fits = live.fits(geometry.plane[plane].layout);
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

struct QuadrantHeader {
  int rd;
  uint32_t minimum;
};

__device__ __forceinline__ QuadrantHeader readHeader(const UnitRules& rules, int code, const uint8_t* header) {
  const int q = QuadrantPlace::quadrant();
  if (code != rules.splitCode()) return {code, loadLittle(header, rules.headerBytes(code))};
  return {loadField(header, q, rules.fieldBits), loadLittle(header + rules.splitMinimumAt(q), rules.minimumBytes())};
}

__device__ __forceinline__ void paintComponent(const Component& component, QuadrantHeader header, const uint8_t* planes,
                                               bool delta, Quadrant& words) {
  if (delta && header.rd == 0 && header.minimum == offsetOf(component)) return;
  ByteRows low{};
  ByteRows high{};
  for (int bit = 0; bit < min(header.rd, 8); ++bit) {
    scatterBitPlane(loadLittle(planes + bit * kBitPlaneBytes, kBitPlaneBytes), bit, low);
  }
  for (int bit = 8; bit < header.rd; ++bit) {
    scatterBitPlane(loadLittle(planes + bit * kBitPlaneBytes, kBitPlaneBytes), bit - 8, high);
  }
#pragma unroll
  for (int i = 0; i < kSamples; ++i) {
    // The upper half takes bytes that the component's mask then drops.
    const uint32_t distance = __byte_perm(low[i / 4], high[i / 4], 0x40 + 0x11 * (i % 4));
    uint32_t sample = header.minimum + distance;
    if (delta) sample = undoDifference(component, sample, words[i]);
    words[i] = (words[i] & ~component.mask()) | (sample << component.shift & component.mask());
  }
}

// `data` is the tile in shared memory. Headers lie within that buffer whatever the codes say, and bit planes are
// read only once all lengths add up. Every thread returns the same.
__device__ __forceinline__ Damage paintTile(const PlaneLayout& layout, LiveComponents live, const QuadrantPlace& place,
                                            int blocks, const uint8_t* data, uint32_t bytes, bool delta,
                                            Quadrant& words) {
  using Scan = cub::BlockScan<uint32_t, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage[2];
  const int fieldBits = fieldBitsOf(layout);
  const uint32_t codeBytes = fieldBytes(blocks * live.count(), fieldBits);
  if (codeBytes > bytes) return Damage::kLength;
  const LiveComponents own = place.stored() ? live : LiveComponents{};
  std::array<int, kMaxComponents> codes{};
  bool valid = true;
  uint32_t headerBytes = 0;
#pragma unroll
  for (int c = 0, field = place.block() * live.count(); c < kMaxComponents; ++c) {
    if (!own.has(c)) continue;
    const UnitRules rules{layout.components[c].bits, fieldBits};
    codes[c] = loadField(data, field++, fieldBits);
    valid = valid && codes[c] <= rules.splitCode();
    headerBytes += rules.headerBytes(codes[c]);
  }
  uint32_t at = 0;
  uint32_t allHeaders = 0;
  Scan(storage[0]).ExclusiveSum(place.quadrant() == kQuadrants - 1 ? headerBytes : 0, at, allHeaders);
  std::array<QuadrantHeader, kMaxComponents> headers{};
  uint32_t planeBytes = 0;
#pragma unroll
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!own.has(c) || codeBytes + allHeaders > bytes) continue;
    const UnitRules rules{layout.components[c].bits, fieldBits};
    headers[c] = readHeader(rules, codes[c], data + codeBytes + at);
    at += rules.headerBytes(codes[c]);
    valid = valid && headers[c].rd <= rules.bits && headers[c].minimum >> rules.bits == 0;
    planeBytes += headers[c].rd * kBitPlaneBytes;
  }
  uint32_t allPlanes = 0;
  Scan(storage[1]).ExclusiveSum(planeBytes, at, allPlanes);
  if (__syncthreads_and(valid ? 1 : 0) == 0) return Damage::kValue;
  if (codeBytes + allHeaders + allPlanes != bytes) return Damage::kLength;
  const uint8_t* planes = data + codeBytes + allHeaders + at;
#pragma unroll
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!own.has(c)) continue;
    paintComponent(layout.components[c], headers[c], planes, delta, words);
    planes += headers[c].rd * kBitPlaneBytes;
  }
  return Damage::kNone;
}

__global__ void __launch_bounds__(kTileThreads, 4)
    decodeTiles(const __grid_constant__ Geometry geometry, DecodeStep step, const TileEntry* allEntries) {
  __shared__ TileEntry entries[gpu::kMaxStepFrames];
  __shared__ uint8_t data[kMaxTileBytes];
  static_assert(gpu::kMaxStepFrames <= kTileThreads);
  const int index = static_cast<int>(blockIdx.x);
  const int thread = static_cast<int>(threadIdx.x);
  const Tile tile = geometry.tile(index);
  const PlaneLayout& layout = geometry.plane[tile.plane].layout;
  const QuadrantPlace place(geometry.plane[tile.plane], tile);
  if (thread < step.count) entries[thread] = allEntries[static_cast<size_t>(index) * step.count + thread];
  Quadrant words = step.before != nullptr ? place.load(step.before) : Quadrant{};
  for (int frame = 0; frame < step.count; ++frame) {
    __syncthreads();
    const TileEntry entry = entries[frame];
    if (entry.kind == FrameKind::kRepeat) return;
    const LiveComponents live{entry.liveSet, entry.constants};
    const bool delta = entry.kind == FrameKind::kDelta;
    const StillTile still(layout, live, blocksOf(tile));
    bool unchanged = delta && entry.bytes == still.bytes;
    for (int i = thread; i < entry.bytes; i += kTileThreads) {
      const uint8_t byte = data[i] = __ldg(step.input + entry.at + i);
      unchanged = unchanged && byte == still.byteAt(i);
    }
    if (__syncthreads_and(unchanged ? 1 : 0) == 0) {
      const Damage damage = paintTile(layout, live, place, blocksOf(tile), data, entry.bytes, delta, words);
      if (damage != Damage::kNone) {
        report(step, frame, damage);
        return;
      }
    }
    const uint32_t liveMask = live.mask(layout);
#pragma unroll
    for (uint32_t& word : words) word = (word & liveMask) | live.constants;
    place.store(words, step.pictures + frame * geometry.bytes);
  }
}

class Kernels final : public gpu::DecodeKernels {
 public:
  Kernels(const Geometry& geometry, size_t stepFrames) : geometry_(geometry), entries_(stepFrames * geometry.tiles) {}

  std::optional<gpu::Refusal> launch(const DecodeStep& step, std::span<const Packet> /*packets*/,
                                     const gpu::Stream& stream) override {
    findTiles<<<step.count, kScanThreads, 0, stream.get()>>>(geometry_, step, entries_.get());
    decodeTiles<<<geometry_.tiles, kTileThreads, 0, stream.get()>>>(geometry_, step, entries_.get());
    gpu::checkLaunch();
    return {};
  }

 private:
  Geometry geometry_;
  gpu::DeviceArray<TileEntry> entries_;
};

}  // namespace

std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames) {
  return std::make_unique<Kernels>(geometry, stepFrames);
}

}  // namespace rdv::rdvideo
