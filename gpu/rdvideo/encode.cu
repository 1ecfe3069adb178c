#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "gpu/rdvideo/kernels.h"
#include "gpu/rdvideo/quadrant.cuh"
#include "gpu/survey.h"

// After the survey: measure every tile as I and as D, add up each frame, pick I or D, write every tile to its place.
namespace rdv::rdvideo {
namespace {

using gpu::EncodeStep;

using gpu::kAllLanes;

constexpr int kScanThreads = 512;

// A size or a place for each kind of frame.
struct Either {
  uint64_t intra;
  uint64_t inter;

  __device__ Either operator+(const Either& other) const { return {intra + other.intra, inter + other.inter}; }
};

// In device memory. Those with an entry for each tile hold frame after frame.
struct Scratch {
  FrameSurvey* tallies;
  uint8_t* changed;
  ushort2* tileBytes;  // as I, as D
  Either* tileAt;
  Either* packetBytes;
  KeySchedule* schedule;
};

struct QuadrantPlan {
  int code;
  int rd;
  uint32_t minimum;
  int unitBytes;
};

__device__ __forceinline__ Quadrant samplesOf(const Component& component, const Quadrant& words) {
  Quadrant samples;
#pragma unroll
  for (int i = 0; i < kSamples; ++i) samples[i] = component.of(words[i]);
  return samples;
}

__device__ __forceinline__ Quadrant differencesOf(const Component& component, const Quadrant& now,
                                                  const Quadrant& before) {
  Quadrant samples;
#pragma unroll
  for (int i = 0; i < kSamples; ++i) samples[i] = difference(component, now[i], before[i]);
  return samples;
}

// The four threads of a block agree on its form.
__device__ __forceinline__ QuadrantPlan planQuadrant(const UnitRules& rules, const Quadrant& samples) {
  Range own{samples[0], samples[0]};
#pragma unroll
  for (int i = 1; i < kSamples; ++i) own = {min(own.low, samples[i]), max(own.high, samples[i])};
  // One minimum over two halves finds both ends.
  uint32_t ends = own.low | ~own.high << 16;
  ends = __vminu2(ends, __shfl_xor_sync(kAllLanes, ends, 1));
  ends = __vminu2(ends, __shfl_xor_sync(kAllLanes, ends, 2));
  const Range block{ends & 0xFFFF, ~ends >> 16};
  const int rds = gpu::laneSum<kQuadrants>(own.relativeDistance());
  const int code = rules.choose(block.relativeDistance(), rds);
  if (code == rules.splitCode()) return {code, own.relativeDistance(), own.low, rules.bytes(code, rds)};
  return {code, code, code == rules.rawCode() ? 0 : block.low, rules.bytes(code, rds)};
}

// Whether every block of the warp has one word throughout, as most of a screen's have.
__device__ __forceinline__ bool warpIsFlat(const Quadrant& words) {
  const uint32_t first = __shfl_sync(kAllLanes, words[0], 0, kQuadrants);
  uint32_t varying = 0;
#pragma unroll
  for (int i = 0; i < kSamples; ++i) varying |= words[i] ^ first;
  return __all_sync(kAllLanes, varying == 0) != 0;
}

__device__ bool isRepeat(const EncodeStep& step, const Scratch& scratch, int frame) {
  return scratch.tallies[frame].changedTiles == 0 && !step.mustBeKey[frame];
}

__global__ void __launch_bounds__(kTileThreads)
    measureTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ EncodeStep step, Scratch scratch) {
  using Reduce = cub::BlockReduce<uint32_t, kTileThreads>;
  __shared__ Reduce::TempStorage storage;
  const int frame = static_cast<int>(blockIdx.x % step.pictures.count);
  if (isRepeat(step, scratch, frame)) return;
  const int index = static_cast<int>(blockIdx.x / step.pictures.count);
  const size_t slot = static_cast<size_t>(frame) * geometry.tiles + index;
  const Tile tile = geometry.tile(index);
  const PlaneLayout& layout = geometry.plane[tile.plane].layout;
  const QuadrantPlace place(geometry.plane[tile.plane], tile);
  const bool moved = scratch.changed[slot] != 0 && !step.mustBeKey[frame];
  const Quadrant now = place.load(step.pictures.frame(frame));
  const Quadrant before = moved ? place.load(step.pictures.before(frame)) : now;
  const LiveComponents live = scratch.tallies[frame].live(geometry, tile.plane);
  const int fieldBits = fieldBitsOf(layout);
  const bool flat = warpIsFlat(now);
  const bool flatChange = !moved || (flat && warpIsFlat(before));

  uint32_t bytes = 0;  // as I in the low half, as D in the high
  for (int c = 0; c < layout.count; ++c) {
    if (!live.has(c)) continue;
    const Component component = layout.components[c];
    const UnitRules rules{component.bits, fieldBits};
    const int least = rules.minimumBytes();
    bytes += flat ? least : planQuadrant(rules, samplesOf(component, now)).unitBytes;
    bytes += (flatChange ? least : planQuadrant(rules, differencesOf(component, now, before)).unitBytes) << 16;
  }
  bytes = Reduce(storage).Sum(place.stored() && place.quadrant() == 0 ? bytes : 0);
  if (threadIdx.x != 0) return;
  const int codeBytes = fieldBytes(blocksOf(tile) * live.count(), fieldBits);
  scratch.tileBytes[slot] = {static_cast<uint16_t>(codeBytes + (bytes & 0xFFFF)),
                             static_cast<uint16_t>(codeBytes + (bytes >> 16))};
}

__global__ void __launch_bounds__(kScanThreads)
    placeTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ EncodeStep step, Scratch scratch) {
  using Scan = cub::BlockScan<Either, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const int frame = static_cast<int>(blockIdx.x);
  const size_t first = static_cast<size_t>(frame) * geometry.tiles;
  const auto start = static_cast<uint64_t>(firstTileAt(geometry));
  Either end{start, start};
  for (int base = 0; base < geometry.tiles && !isRepeat(step, scratch, frame); base += kScanThreads) {
    const int index = base + static_cast<int>(threadIdx.x);
    const ushort2 bytes = index < geometry.tiles ? scratch.tileBytes[first + index] : ushort2{0, 0};
    Either at{};
    Either total{};
    Scan(storage).ExclusiveScan(
        Either{bytes.x, bytes.y}, at, end, [](const Either& a, const Either& b) { return a + b; }, total);
    if (index < geometry.tiles) scratch.tileAt[first + index] = at;
    end = end + total;
    __syncthreads();
  }
  if (threadIdx.x == 0) scratch.packetBytes[frame] = end;
}

// The schedule is a chain, so one thread walks it, over values that all have fetched.
__global__ void __launch_bounds__(gpu::kMaxStepFrames)
    chooseKinds(const __grid_constant__ EncodeStep step, Scratch scratch) {
  __shared__ Either sizes[gpu::kMaxStepFrames];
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

__device__ __forceinline__ void writeHeader(const UnitRules& rules, const QuadrantPlan& plan, bool stored,
                                            uint8_t* header) {
  const int q = QuadrantPlace::quadrant();
  const uint32_t rds = gpu::laneSum<kQuadrants>(static_cast<uint32_t>(plan.rd) << (q * rules.fieldBits));
  if (!stored) return;
  if (plan.code == rules.splitCode()) {
    if (q == 0) storeLittle(header, fieldBytes(kQuadrants, rules.fieldBits), rds);
    storeLittle(header + rules.splitMinimumAt(q), rules.minimumBytes(), plan.minimum);
  } else if (q == 0) {
    storeLittle(header, rules.headerBytes(plan.code), plan.minimum);
  }
}

__device__ __forceinline__ void writeBitPlanes(const Quadrant& samples, const QuadrantPlan& plan, uint8_t* out) {
  for (int low = 0; low < plan.rd; low += 8) {
    ByteRows rows{};
#pragma unroll
    for (int i = 0; i < kSamples; ++i) rows[i / 4] |= ((samples[i] - plan.minimum) >> low & 0xFF) << (i % 4 * 8);
    for (int bit = low; bit < min(plan.rd, low + 8); ++bit) {
      storeLittle(out + bit * kBitPlaneBytes, kBitPlaneBytes, gatherBitPlane(rows, bit - low));
    }
  }
}

// Replaces each live component with its sample in a D-frame.
__device__ __forceinline__ Quadrant subtract(const PlaneLayout& layout, LiveComponents live, const Quadrant& now,
                                             const Quadrant& before) {
  Quadrant words{};
  for (int c = 0; c < layout.count; ++c) {
    if (!live.has(c)) continue;
    const Component component = layout.components[c];
#pragma unroll
    for (int i = 0; i < kSamples; ++i) words[i] |= difference(component, now[i], before[i]) << component.shift;
  }
  return words;
}

// Builds the tile in shared memory, since its pieces are a byte or two each, and then copies it out.
__device__ __forceinline__ void writeTile(const PlaneLayout& layout, LiveComponents live, const QuadrantPlace& place,
                                          int blocks, const Quadrant& words, uint8_t* out) {
  using Scan = cub::BlockScan<uint32_t, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ uint8_t codes[kTileUnits + 1];
  __shared__ uint8_t body[kMaxTileBytes];
  const int fieldBits = fieldBitsOf(layout);
  const bool flat = warpIsFlat(words);
  std::array<QuadrantPlan, kMaxComponents> plans{};
  uint32_t bytes = 0;  // of headers in the low half, of bit planes in the high
#pragma unroll
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!live.has(c)) continue;
    const Component component = layout.components[c];
    const UnitRules rules{component.bits, fieldBits};
    plans[c] = flat ? QuadrantPlan{0, 0, component.of(words[0])} : planQuadrant(rules, samplesOf(component, words));
    // The block's last thread counts the headers, so that all four learn where they start.
    bytes += (place.quadrant() == kQuadrants - 1 ? rules.headerBytes(plans[c].code) : 0) +
             (plans[c].rd * kBitPlaneBytes << 16);
  }
  uint32_t at = 0;
  uint32_t total = 0;
  Scan(storage).ExclusiveSum(place.stored() ? bytes : 0, at, total);
  uint8_t* header = body + (at & 0xFFFF);
  uint8_t* planes = body + (total & 0xFFFF) + (at >> 16);
  int field = place.block() * live.count();
#pragma unroll
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!live.has(c)) continue;
    const UnitRules rules{layout.components[c].bits, fieldBits};
    writeHeader(rules, plans[c], place.stored(), header);
    if (!place.stored()) continue;
    if (place.quadrant() == 0) codes[field++] = static_cast<uint8_t>(plans[c].code);
    if (plans[c].rd != 0) writeBitPlanes(samplesOf(layout.components[c], words), plans[c], planes);
    header += rules.headerBytes(plans[c].code);
    planes += plans[c].rd * kBitPlaneBytes;
  }
  const int fields = blocks * live.count();
  if (threadIdx.x == 0) codes[fields] = 0;
  __syncthreads();
  const int codeBytes = fieldBytes(fields, fieldBits);
  if (const int i = static_cast<int>(threadIdx.x); i < codeBytes) {
    out[i] = fieldBits == 8 ? codes[i] : static_cast<uint8_t>(codes[2 * i] | codes[2 * i + 1] << 4);
  }
  for (uint32_t i = threadIdx.x; i < (total & 0xFFFF) + (total >> 16); i += kTileThreads) out[codeBytes + i] = body[i];
}

__global__ void __launch_bounds__(kTileThreads)
    writeTiles(const __grid_constant__ Geometry geometry, const __grid_constant__ EncodeStep step, Scratch scratch) {
  const int frame = static_cast<int>(blockIdx.x % step.pictures.count);
  const gpu::PacketRecord record = step.records[frame];
  if (record.kind == FrameKind::kRepeat) return;
  const bool key = record.kind == FrameKind::kKey;
  const int index = static_cast<int>(blockIdx.x / step.pictures.count);
  const size_t slot = static_cast<size_t>(frame) * geometry.tiles + index;
  const Tile tile = geometry.tile(index);
  const PlaneGeometry& plane = geometry.plane[tile.plane];
  const LiveComponents live = scratch.tallies[frame].live(geometry, tile.plane);
  uint8_t* packet = step.output + record.at;
  uint8_t* out = packet + (key ? scratch.tileAt[slot].intra : scratch.tileAt[slot].inter);
  if (threadIdx.x == 0) {
    const ushort2 bytes = scratch.tileBytes[slot];
    storeLittle(packet + tileLengthAt(geometry, index), kTileLengthBytes, key ? bytes.x : bytes.y);
    if (index == plane.firstTile) storeLive(packet, tile.plane, live);
  }
  if (!key && scratch.changed[slot] == 0) {
    const StillTile still(plane.layout, live, blocksOf(tile));
    for (int i = static_cast<int>(threadIdx.x); i < still.bytes; i += kTileThreads) out[i] = still.byteAt(i);
    return;
  }
  const QuadrantPlace place(plane, tile);
  Quadrant words = place.load(step.pictures.frame(frame));
  if (!key) words = subtract(plane.layout, live, words, place.load(step.pictures.before(frame)));
  writeTile(plane.layout, live, place, blocksOf(tile), words, out);
}

class Kernels final : public gpu::EncodeKernels {
 public:
  Kernels(const Geometry& geometry, size_t stepFrames)
      : geometry_(geometry),
        tallies_(stepFrames),
        changed_(stepFrames * geometry.tiles),
        tileBytes_(stepFrames * geometry.tiles),
        tileAt_(stepFrames * geometry.tiles),
        packetBytes_(stepFrames) {
    const KeySchedule start;
    gpu::copyBytes(schedule_.get(), &start, sizeof start);
  }

  // No unit is larger than its raw form and a code.
  [[nodiscard]] size_t maxPacketBytes() const override {
    size_t bytes = firstTileAt(geometry_);
    for (int index = 0; index < geometry_.tiles; ++index) {
      const Tile tile = geometry_.tile(index);
      const size_t blockBytes = size_t{kBlockSide} * kBlockSide * geometry_.plane[tile.plane].layout.wordBytes;
      bytes += blocksOf(tile) * (blockBytes + kMaxComponents);
    }
    return bytes;
  }

  void launch(const EncodeStep& step, const gpu::Stream& stream) override {
    const Scratch scratch{tallies_.get(), changed_.get(),     tileBytes_.get(),
                          tileAt_.get(),  packetBytes_.get(), schedule_.get()};
    const int frames = step.pictures.count;
    gpu::survey(geometry_, step.pictures, scratch.tallies, scratch.changed, stream);
    measureTiles<<<frames * geometry_.tiles, kTileThreads, 0, stream.get()>>>(geometry_, step, scratch);
    placeTiles<<<frames, kScanThreads, 0, stream.get()>>>(geometry_, step, scratch);
    chooseKinds<<<1, frames, 0, stream.get()>>>(step, scratch);
    writeTiles<<<frames * geometry_.tiles, kTileThreads, 0, stream.get()>>>(geometry_, step, scratch);
    gpu::checkLaunch();
  }

 private:
  Geometry geometry_;
  gpu::DeviceArray<FrameSurvey> tallies_;
  gpu::DeviceArray<uint8_t> changed_;
  gpu::DeviceArray<ushort2> tileBytes_;
  gpu::DeviceArray<Either> tileAt_;
  gpu::DeviceArray<Either> packetBytes_;
  gpu::DeviceArray<KeySchedule> schedule_{1};
};

}  // namespace

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames) {
  return std::make_unique<Kernels>(geometry, stepFrames);
}

}  // namespace rdv::rdvideo
