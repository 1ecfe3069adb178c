// The encoding kernels of rdvideo (docs/format/rdvideo.md), with a thread for each quadrant. The four threads of an 8x8
// block exchange their ranges with shuffles to choose its form. One prefix sum then places both the headers and the bit
// planes.

#include <cub/block/block_scan.cuh>

#include "gpu/tiled/encode.cuh"
#include "gpu/tiled/kernel_factories.h"
#include "gpu/tiled/rdvideo/quadrant.cuh"

namespace rdv::rdvideo {
namespace {

using gpu::kAllLanes;
using tiled::KeyOrDelta, tiled::TileBytes, tiled::TileEncodeKernels, tiled::TileSource, tiled::kTileThreads,
    tiled::componentSamples, tiled::tileSum, tiled::varyingBits;

struct QuadrantPlan {
  int code;
  int rd;
  uint32_t minimum;
  int unitBytes;
};

__device__ __forceinline__ Quadrant differenceSamples(const Component& component, const Quadrant& current,
                                                      const Quadrant& before) {
  Quadrant samples;
#pragma unroll
  for (int i = 0; i < kSamples; ++i) samples[i] = difference(component, current[i], before[i]);
  return samples;
}

// The four threads of an 8x8 block all arrive at the same form.
__device__ __forceinline__ QuadrantPlan planQuadrant(const UnitRules& rules, const Quadrant& samples) {
  Range own{samples[0], samples[0]};
#pragma unroll
  for (int i = 1; i < kSamples; ++i) own = {min(own.low, samples[i]), max(own.high, samples[i])};
  // The maximum is inverted, so that one minimum of 16-bit halves finds both ends of the range.
  uint32_t ends = own.low | ~own.high << 16;
  ends = __vminu2(ends, __shfl_xor_sync(kAllLanes, ends, 1));
  ends = __vminu2(ends, __shfl_xor_sync(kAllLanes, ends, 2));
  const Range block{ends & 0xFFFF, ~ends >> 16};
  const int rds = gpu::warpSum<kQuadrants>(own.relativeDistance());
  const int code = rules.choose(block.relativeDistance(), rds);
  if (code == rules.splitCode()) return {code, own.relativeDistance(), own.low, rules.bytes(code, rds)};
  return {code, code, code == rules.rawCode() ? 0 : block.low, rules.bytes(code, rds)};
}

// Returns whether each 8x8 block of the warp is one word throughout, as most of a screen's are.
__device__ __forceinline__ bool warpIsFlat(const Quadrant& words) {
  const uint32_t first = __shfl_sync(kAllLanes, words[0], 0, kQuadrants);
  return __all_sync(kAllLanes, varyingBits(words, first) == 0) != 0;
}

__device__ __forceinline__ void writeHeader(const UnitRules& rules, const QuadrantPlan& plan, bool stored,
                                            uint8_t* header) {
  const int q = QuadrantPlace::quadrant();
  const uint32_t rds = gpu::warpSum<kQuadrants>(static_cast<uint32_t>(plan.rd) << (q * rules.fieldBits));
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
__device__ __forceinline__ Quadrant subtract(const PlaneLayout& layout, LiveComponents live, const Quadrant& current,
                                             const Quadrant& before) {
  Quadrant words{};
  for (int c = 0; c < layout.count; ++c) {
    if (!live.has(c)) continue;
    const Component component = layout.components[c];
#pragma unroll
    for (int i = 0; i < kSamples; ++i) words[i] |= difference(component, current[i], before[i]) << component.shift;
  }
  return words;
}

struct RdvideoEncoding : Quadrants {
  static __device__ __forceinline__ KeyOrDelta<uint16_t> measure(const TileSource& source) {
    const PlaneLayout& layout = source.shape.layout;
    const LiveComponents live = source.shape.live;
    const QuadrantPlace place(source.shape.tile);
    const bool hasBefore = source.hasBefore();
    const Quadrant current = source.current();
    const Quadrant before = hasBefore ? source.before() : current;
    const int fieldBits = planeFieldBits(layout);
    const bool flat = warpIsFlat(current);
    const bool flatChange = !hasBefore || (flat && warpIsFlat(before));

    uint32_t bytes = 0;  // for an I-frame in the low half, and for a D-frame in the high half
    for (int c = 0; c < layout.count; ++c) {
      if (!live.has(c)) continue;
      const Component component = layout.components[c];
      const UnitRules rules{component.bits, fieldBits};
      const int flatBytes = rules.minimumBytes();
      bytes += flat ? flatBytes : planQuadrant(rules, componentSamples(component, current)).unitBytes;
      bytes += (flatChange ? flatBytes : planQuadrant(rules, differenceSamples(component, current, before)).unitBytes)
               << 16;
    }
    bytes = tileSum(place.stored() && place.quadrant() == 0 ? bytes : 0);
    const int codeBytes = codeSectionBytes(source.shape);
    return {static_cast<uint16_t>(codeBytes + (bytes & 0xFFFF)), static_cast<uint16_t>(codeBytes + (bytes >> 16))};
  }

  static __device__ __forceinline__ void write(const TileSource& source, uint32_t /*bytes*/, TileBytes& out) {
    using Scan = cub::BlockScan<uint32_t, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage;
    __shared__ uint8_t codes[kTileUnits + 1];
    const PlaneLayout& layout = source.shape.layout;
    const LiveComponents live = source.shape.live;
    const QuadrantPlace place(source.shape.tile);
    Quadrant words = source.current();
    if (source.hasBefore()) words = subtract(layout, live, words, source.before());
    const int fieldBits = planeFieldBits(layout);
    const bool flat = warpIsFlat(words);
    std::array<QuadrantPlan, kMaxComponents> plans{};
    uint32_t bytes = 0;  // of headers in the low half, and of bit planes in the high half
#pragma unroll
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!live.has(c)) continue;
      const Component component = layout.components[c];
      const UnitRules rules{component.bits, fieldBits};
      plans[c] =
          flat ? QuadrantPlan{0, 0, component.of(words[0])} : planQuadrant(rules, componentSamples(component, words));
      // Only the block's last thread counts the headers, so that all four learn where they start.
      bytes += (place.quadrant() == kQuadrants - 1 ? rules.headerBytes(plans[c].code) : 0) +
               (plans[c].rd * kBitPlaneBytes << 16);
    }
    uint32_t at = 0;
    uint32_t total = 0;
    Scan(storage).ExclusiveSum(place.stored() ? bytes : 0, at, total);
    const int codeBytes = codeSectionBytes(source.shape);
    uint8_t* body = out.bytes() + codeBytes;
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
      if (plans[c].rd != 0) writeBitPlanes(componentSamples(layout.components[c], words), plans[c], planes);
      header += rules.headerBytes(plans[c].code);
      planes += plans[c].rd * kBitPlaneBytes;
    }
    // Two codes may share a byte, so they are collected first and packed after a barrier.
    const int fields = blockCount(source.shape.tile) * live.count();
    if (threadIdx.x == 0) codes[fields] = 0;
    __syncthreads();
    if (const int i = static_cast<int>(threadIdx.x); i < codeBytes) {
      out.bytes()[i] = fieldBits == 8 ? codes[i] : static_cast<uint8_t>(codes[2 * i] | codes[2 * i + 1] << 4);
    }
  }
};

}  // namespace

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames,
                                                      tiled::KeySchedule keys) {
  return std::make_unique<TileEncodeKernels<RdvideoEncoding>>(geometry, stepFrames, keys);
}

}  // namespace rdv::rdvideo
