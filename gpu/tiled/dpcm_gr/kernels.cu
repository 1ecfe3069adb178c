// The kernels of dpcm-gr (docs/format/dpcm-gr.md). As in the paper, one thread codes one 4x4 block. Heads have a fixed
// size, and a prefix sum of the bodies' lengths gives each thread the position of its own in the bit string.

#include <cub/block/block_scan.cuh>

#include "codec/tiled/dpcm_gr/format.h"
#include "gpu/tiled/decode.cuh"
#include "gpu/tiled/encode.cuh"
#include "gpu/tiled/kernel_factories.h"

namespace rdv::dpcm_gr {
namespace {

using tiled::CodedTile, tiled::KeyOrDelta, tiled::Square, tiled::SquarePlace, tiled::TileBytes,
    tiled::TileDecodeKernels, tiled::TileEncodeKernels, tiled::TileShape, tiled::TileSource, tiled::kNoDelta,
    tiled::kSquareSide, tiled::kTileThreads, tiled::componentSamples, tiled::tileSum, tiled::varyingBits;

static_assert(kBlockSide == kSquareSide);

using Scan = cub::BlockScan<uint32_t, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;

// Writes bits into words that start as zero. It ORs them in atomically, since neighbouring threads share words.
class AtomicBitWriter {
 public:
  __device__ AtomicBitWriter(TileBytes& out, uint32_t at)
      : next_(&out.words[at / 32]), count_(static_cast<int>(at % 32)) {}

  __device__ __forceinline__ void put(uint32_t value, int bits) {
    pending_ |= uint64_t{value} << count_;
    count_ += bits;
    if (count_ < 32) return;
    flush();
    ++next_;
    pending_ >>= 32;
    count_ -= 32;
  }

  __device__ __forceinline__ void flush() const {
    if (const auto word = static_cast<uint32_t>(pending_); word != 0) atomicOr(next_, word);
  }

 private:
  uint32_t* next_;
  uint64_t pending_ = 0;
  int count_;
};

// The sizes and positions of one block's units. A block outside the picture has no live component, and so no units.
struct BlockPlan {
  LiveComponents live;
  uint32_t headsAt;      // in bits
  uint32_t lengths = 0;  // a byte for each component
  uint32_t bits = 0;     // of its bodies

  __device__ BlockPlan(const TileShape& shape, const SquarePlace& place)
      : live(place.inside() != 0 ? shape.live : LiveComponents{}),
        headsAt((place.top() / kBlockSide * blocksAcross(shape.tile) + place.left() / kBlockSide) *
                blockHeadBits(shape)) {}

  [[nodiscard]] __device__ uint32_t length(int c) const { return lengths >> (8 * c) & 0xFF; }
  __device__ void add(int c, uint32_t length, int componentBits) {
    lengths |= length << (8 * c);
    bits += bodyBits(length, componentBits);
  }
};

__device__ __forceinline__ BlockPlan planBlock(const TileSource& source, const Square& words) {
  BlockPlan plan(source.shape, source.place);
  const uint32_t varying = varyingBits(words, words[0]);
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!plan.live.has(c)) continue;
    const Component component = source.shape.layout.components[c];
    const bool flat = (varying & component.mask()) == 0;
    plan.add(c,
             flat ? lengthForQuotients(0, component.bits)
                  : lengthForSamples(componentSamples(component, words), component.bits),
             component.bits);
  }
  return plan;
}

struct DpcmGr : tiled::InRasterOrder {
  static constexpr bool kHasDeltas = false;

  static __device__ __forceinline__ KeyOrDelta<uint16_t> measure(const TileSource& source) {
    const uint32_t bodies = tileSum(planBlock(source, source.current()).bits);
    return {static_cast<uint16_t>(bitsToBytes(allHeadBits(source.shape) + bodies)), kNoDelta};
  }

  static __device__ __forceinline__ void write(const TileSource& source, uint32_t bytes, TileBytes& out) {
    __shared__ Scan::TempStorage storage;
    const Square words = source.current();
    for (uint32_t i = threadIdx.x; 4 * i < bytes; i += kTileThreads) out.words[i] = 0;
    const BlockPlan plan = planBlock(source, words);
    uint32_t at = 0;
    Scan(storage).ExclusiveSum(plan.bits, at);
    __syncthreads();
    AtomicBitWriter heads(out, plan.headsAt);
    at += allHeadBits(source.shape);
    const uint32_t varying = varyingBits(words, words[0]);
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!plan.live.has(c)) continue;
      const Component component = source.shape.layout.components[c];
      const uint32_t length = plan.length(c);
      heads.put(packHead(component.of(words[0]), length, component.bits), unitHeadBits(component.bits));
      // The coded body of a flat unit is all zeros.
      if (length == kRaw || (varying & component.mask()) != 0) {
        AtomicBitWriter body(out, at);
        writeBody(componentSamples(component, words), length, component.bits, body);
        body.flush();
      }
      at += bodyBits(length, component.bits);
    }
    heads.flush();
  }

  static __device__ __forceinline__ Damage decode(const CodedTile& coded, Square& words) {
    __shared__ Scan::TempStorage storage;
    const PlaneLayout& layout = coded.shape.layout;
    const uint32_t headBits = allHeadBits(coded.shape);
    if (bitsToBytes(headBits) > coded.bytes) return Damage::kLength;
    BlockPlan plan(coded.shape, coded.place);
    uint32_t seeds = 0;
    for (uint32_t c = 0, at = plan.headsAt; c < kMaxComponents; ++c) {
      if (!plan.live.has(static_cast<int>(c))) continue;
      const Component component = layout.components[c];
      const auto head = static_cast<uint32_t>(coded.data.window(at));
      seeds |= head << component.shift & component.mask();
      plan.add(static_cast<int>(c), lengthInHead(head, component.bits), component.bits);
      at += unitHeadBits(component.bits);
    }
    uint32_t at = 0;
    uint32_t total = 0;
    Scan(storage).ExclusiveSum(plan.bits, at, total);
    if (bitsToBytes(headBits + total) != coded.bytes) return Damage::kLength;
    at += headBits;
#pragma unroll
    for (uint32_t& word : words) word = seeds;
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!plan.live.has(c)) continue;
      const Component component = layout.components[c];
      const uint32_t length = plan.length(c);
      // A unit whose remainders and quotients are all zero is flat, and the words already hold its seed.
      if (length != kMinUnaryBits || coded.data.window(at) << (64 - kRemainderBits - kMinUnaryBits) != 0) {
        Samples samples{component.of(seeds)};
        if (!isValidLength(length) || !readBody(coded.data, at, length, component.bits, samples)) return Damage::kValue;
#pragma unroll
        for (int i = 1; i < kSamples; ++i) {
          words[i] = (words[i] & ~component.mask()) | (samples[i] << component.shift & component.mask());
        }
      }
      at += bodyBits(length, component.bits);
    }
    return Damage::kNone;
  }
};

}  // namespace

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames,
                                                      tiled::KeySchedule keys) {
  return std::make_unique<TileEncodeKernels<DpcmGr>>(geometry, stepFrames, keys);
}

std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames) {
  return std::make_unique<TileDecodeKernels<DpcmGr>>(geometry, stepFrames);
}

}  // namespace rdv::dpcm_gr
