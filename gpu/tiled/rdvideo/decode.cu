// The decoding kernel of rdvideo (docs/format/rdvideo.md), with a thread for each quadrant. Codes have fixed positions.
// A prefix sum of the header sizes that they imply finds each block's headers, and a second one, of the RDs in those
// headers, finds each quadrant's bit planes.

#include <cub/block/block_scan.cuh>

#include "gpu/tiled/decode.cuh"
#include "gpu/tiled/kernel_factories.h"
#include "gpu/tiled/rdvideo/quadrant.cuh"

namespace rdv::rdvideo {
namespace {

using tiled::CodedTile, tiled::TileDecodeKernels, tiled::kTileThreads;

struct QuadrantHeader {
  int rd;
  uint32_t minimum;
};

__device__ __forceinline__ QuadrantHeader readHeader(const UnitRules& rules, int code, const uint8_t* header) {
  const int q = QuadrantPlace::quadrant();
  if (code != rules.splitCode()) return {code, loadLittle(header, rules.headerBytes(code))};
  return {loadField(header, q, rules.fieldBits), loadLittle(header + rules.splitMinimumAt(q), rules.minimumBytes())};
}

__device__ __forceinline__ void decodeComponent(const Component& component, QuadrantHeader header,
                                                const uint8_t* planes, bool delta, Quadrant& words) {
  // Such a quadrant has not changed.
  if (delta && header.rd == 0 && header.minimum == differenceOffset(component)) return;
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
    // This joins the sample's low and high byte. The upper 16 bits are junk, which the component's mask drops.
    const uint32_t distance = __byte_perm(low[i / 4], high[i / 4], 0x40 + 0x11 * (i % 4));
    uint32_t sample = header.minimum + distance;
    if (delta) sample = undoDifference(component, sample, words[i]);
    words[i] = (words[i] & ~component.mask()) | (sample << component.shift & component.mask());
  }
}

struct RdvideoDecoding : Quadrants {
  // Headers and bit planes are read only once their lengths are known to fit.
  static __device__ __forceinline__ Damage decode(const CodedTile& tile, Quadrant& words) {
    using Scan = cub::BlockScan<uint32_t, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage[2];
    const PlaneLayout& layout = tile.shape.layout;
    const LiveComponents live = tile.shape.live;
    const QuadrantPlace place(tile.shape.tile);
    const uint8_t* data = tile.data.bytes();
    const int fieldBits = planeFieldBits(layout);
    const uint32_t codeBytes = codeSectionBytes(tile.shape);
    if (codeBytes > tile.bytes) return Damage::kLength;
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
    // Only the block's last thread counts the headers, so that all four learn where they start.
    Scan(storage[0]).ExclusiveSum(place.quadrant() == kQuadrants - 1 ? headerBytes : 0, at, allHeaders);
    std::array<QuadrantHeader, kMaxComponents> headers{};
    uint32_t planeBytes = 0;
#pragma unroll
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!own.has(c) || codeBytes + allHeaders > tile.bytes) continue;
      const UnitRules rules{layout.components[c].bits, fieldBits};
      headers[c] = readHeader(rules, codes[c], data + codeBytes + at);
      at += rules.headerBytes(codes[c]);
      valid = valid && headers[c].rd <= rules.bits && headers[c].minimum >> rules.bits == 0;
      planeBytes += headers[c].rd * kBitPlaneBytes;
    }
    uint32_t allPlanes = 0;
    Scan(storage[1]).ExclusiveSum(planeBytes, at, allPlanes);
    if (__syncthreads_and(valid ? 1 : 0) == 0) return Damage::kValue;
    if (codeBytes + allHeaders + allPlanes != tile.bytes) return Damage::kLength;
    const uint8_t* planes = data + codeBytes + allHeaders + at;
#pragma unroll
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!own.has(c)) continue;
      decodeComponent(layout.components[c], headers[c], planes, tile.delta, words);
      planes += headers[c].rd * kBitPlaneBytes;
    }
    return Damage::kNone;
  }
};

}  // namespace

std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames) {
  return std::make_unique<TileDecodeKernels<RdvideoDecoding>>(geometry, stepFrames);
}

}  // namespace rdv::rdvideo
