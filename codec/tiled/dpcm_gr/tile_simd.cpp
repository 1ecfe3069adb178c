// The SIMD TileCoder of dpcm-gr (docs/format/dpcm-gr.md). Prediction is a chain within a block, so vectors go across
// blocks instead. A strip, which is four rows of a tile, is transposed so that one vector holds the same sample of
// neighbouring blocks. Differences and their inverse are computed on those vectors. Only the bit string is written and
// read unit by unit.

#include <algorithm>
#include <array>
#include <cstring>

#include "codec/tiled/dpcm_gr/bits.h"
#include "codec/tiled/dpcm_gr/format.h"
#include "codec/tiled/tile_coders.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/tiled/dpcm_gr/tile_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/tiled/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::dpcm_gr::HWY_NAMESPACE {
#if HWY_TARGET == HWY_SCALAR

tiled::TileCoder targetTileCoder() { return scalarTileCoder(); }

#else
namespace {

using tiled::CodedBytes, tiled::Rows, tiled::TileCost, tiled::TileShape, tiled::kTileSlack;
namespace hn = hwy::HWY_NAMESPACE;
namespace simd = tiled::HWY_NAMESPACE;
using simd::WideRow, simd::Words, simd::narrowRow, simd::widenRow;

// A strip is indexed by sample, then by block.
using PerBlock = std::array<uint32_t, kBlocksAcross>;
using Strip = std::array<PerBlock, kSamples>;

// The units of one component of a strip.
struct alignas(64) StripUnits {
  Strip codes;  // folded differences in an encoder; in a decoder the seed, then quotients or raw samples
  PerBlock lengths;
  PerBlock remainders;  // the 15 remainders of each unit, as the body stores them
};

// Transposes the four rows from `top` on into `strip`. Returns whether it is flat: each block is one word throughout.
bool loadStrip(const TileShape& shape, Rows rows, int top, Strip& strip) {
  const Words d;
  WideRow scratch;
  auto varying = hn::Zero(d);
  for (int y = 0; y < kBlockSide; ++y) {
    const uint32_t* words = widenRow(shape, rows.row(std::min(top + y, shape.tile.height - 1)), scratch);
    PerBlock* samples = &strip[static_cast<size_t>(y) * kBlockSide];
    for (size_t b = 0; b < kBlocksAcross; b += hn::Lanes(d)) {
      hn::Vec<Words> v0, v1, v2, v3;
      hn::LoadInterleaved4(d, words + b * kBlockSide, v0, v1, v2, v3);
      hn::StoreU(v0, d, &samples[0][b]);
      hn::StoreU(v1, d, &samples[1][b]);
      hn::StoreU(v2, d, &samples[2][b]);
      hn::StoreU(v3, d, &samples[3][b]);
      const auto seed = hn::LoadU(d, &strip[0][b]);
      varying = hn::Or(hn::Or(varying, hn::Or(hn::Xor(v0, seed), hn::Xor(v1, seed))),
                       hn::Or(hn::Xor(v2, seed), hn::Xor(v3, seed)));
    }
  }
  return hn::AllTrue(d, hn::Eq(varying, hn::Zero(d)));
}

// Computes the folded differences, the remainders and the length of each unit of one component.
void planUnits(const Strip& strip, bool flat, Component component, StripUnits& units) {
  const Words d;
  const hn::RebindToSigned<Words> signs;
  units.lengths.fill(0);
  units.remainders.fill(0);
  for (size_t b = 0; b < kBlocksAcross && !flat; b += hn::Lanes(d)) {
    auto quotients = hn::Zero(d);
    auto remainders = hn::Zero(d);
    const auto mask = hn::Set(d, component.mask());
    for (int i = kSamples - 1; i > 0; --i) {
      const auto change =
          hn::Sub(hn::And(hn::LoadU(d, &strip[i][b]), mask), hn::And(hn::LoadU(d, &strip[predictorIndex(i)][b]), mask));
      // Shifting the component to the top and back extends its sign.
      const auto top = hn::BitCast(signs, hn::ShiftLeftSame(change, 32 - component.shift - component.bits));
      const auto difference = hn::ShiftRightSame(top, 32 - component.bits);
      const auto folded = hn::BitCast(d, hn::Xor(hn::Add(difference, difference), hn::BroadcastSignBit(top)));
      hn::StoreU(folded, d, &units.codes[i][b]);
      quotients = hn::Add(quotients, hn::ShiftRight<kRiceBits>(folded));
      remainders = hn::OrAnd(hn::ShiftLeft<kRiceBits>(remainders), folded, hn::Set(d, kRemainderMask));
    }
    hn::StoreU(quotients, d, &units.lengths[b]);
    hn::StoreU(remainders, d, &units.remainders[b]);
  }
  for (uint32_t& length : units.lengths) length = lengthForQuotients(length, component.bits);
}

TileCost measure(const TileShape& shape, Rows rows, Rows /*before*/) {
  TileCost bits{};
  alignas(64) Strip strip;
  StripUnits units;
  for (int top = 0; top < shape.tile.height; top += kBlockSide) {
    const bool flat = loadStrip(shape, rows, top, strip);
    for (int c = 0; c < shape.layout.count; ++c) {
      const Component component = shape.layout.components[c];
      planUnits(strip, flat, component, units);
      uint32_t sum = bits[c];
      for (int b = 0; b < blocksAcross(shape.tile); ++b) sum += bodyBits(units.lengths[b], component.bits);
      bits[c] = static_cast<uint16_t>(sum);
    }
  }
  return bits;
}

HWY_INLINE void writeUnit(const Strip& strip, const StripUnits& units, int b, Component component, BitWriter& bodies) {
  const uint32_t length = units.lengths[b];
  if (length == kMinUnaryBits) {
    // The unary field is all zeros, so it is written with the remainders.
    bodies.put(units.remainders[b], kRemainderBits + kMinUnaryBits);
  } else if (length == kRaw) {
    for (int i = 1; i < kSamples; i += 3) {
      const auto sample = [&](int k) { return uint64_t{component.of(strip[i + k][b])} << (k * component.bits); };
      bodies.put(sample(0) | sample(1) | sample(2), 3 * component.bits);
    }
  } else {
    bodies.put(units.remainders[b], kRemainderBits);
    writeUnary([&](int i) { return units.codes[i][b] >> kRiceBits; }, bodies);
  }
}

void write(const TileShape& shape, Rows rows, Rows /*before*/, uint8_t* out) {
  const LiveList live(shape);
  const uint32_t headBits = allHeadBits(shape);
  // A BitWriter overwrites the bytes ahead of it, so the heads are built apart and copied before the bodies at the end.
  std::array<uint8_t, kMaxHeadBytes + kTileSlack> headBytes;
  BitWriter heads(headBytes.data(), 0);
  BitWriter bodies(out, headBits);
  alignas(64) Strip strip;
  std::array<StripUnits, kMaxComponents> units;
  for (int top = 0; top < shape.tile.height; top += kBlockSide) {
    const bool flat = loadStrip(shape, rows, top, strip);
    for (int c = 0; c < live.count; ++c) planUnits(strip, flat, live.components[c], units[c]);
    for (int b = 0, end = blocksAcross(shape.tile); b < end; ++b) {
      for (int c = 0; c < live.count; ++c) {
        const Component component = live.components[c];
        heads.put(packHead(component.of(strip[0][b]), units[c].lengths[b], component.bits),
                  unitHeadBits(component.bits));
        writeUnit(strip, units[c], b, component, bodies);
      }
    }
  }
  std::memcpy(out, headBytes.data(), headBits / 8);
  if (headBits % 8 != 0) out[headBits / 8] |= headBytes[headBits / 8];
}

// Returns whether the body is valid. If all quotients are 0, it leaves `codes` alone, and reconstructUnits ignores it.
HWY_INLINE bool readUnit(const BitReader& in, uint32_t at, int b, Component component, StripUnits& units) {
  const uint32_t length = units.lengths[b];
  if (length == kRaw) {
    for (int i = 1; i < kSamples; i += 3) {
      const uint64_t three = in.window(at + (i - 1) * component.bits);
      for (int k = 0; k < 3; ++k) units.codes[i + k][b] = static_cast<uint32_t>(three >> (k * component.bits));
    }
    return true;
  }
  const uint64_t window = in.window(at);
  units.remainders[b] = static_cast<uint32_t>(window);
  if (length == kMinUnaryBits) return (window >> kRemainderBits & bitRange(0, kMinUnaryBits)) == 0;
  return readUnary(in, at + kRemainderBits, length, [&](int i, uint32_t quotient) { units.codes[i][b] = quotient; });
}

// Turns the codes into samples, and ORs those into the words of the strip.
void reconstructUnits(StripUnits& units, Component component, Strip& strip) {
  const Words d;
  const auto maxValue = hn::Set(d, component.maxValue());
  for (size_t b = 0; b < kBlocksAcross; b += hn::Lanes(d)) {
    const auto lengths = hn::LoadU(d, &units.lengths[b]);
    const auto raw = hn::Eq(lengths, hn::Set(d, kRaw));
    const auto shortest = hn::Eq(lengths, hn::Set(d, kMinUnaryBits));
    auto remainders = hn::LoadU(d, &units.remainders[b]);
    for (int i = 0; i < kSamples; ++i) {
      auto sample = hn::LoadU(d, &units.codes[i][b]);
      if (i > 0) {
        const auto folded = hn::OrAnd(hn::ShiftLeft<kRiceBits>(hn::IfThenZeroElse(shortest, sample)), remainders,
                                      hn::Set(d, kRemainderMask));
        const auto sign = hn::Sub(hn::Zero(d), hn::And(folded, hn::Set(d, 1)));
        const auto sum =
            hn::Add(hn::LoadU(d, &units.codes[predictorIndex(i)][b]), hn::Xor(hn::ShiftRight<1>(folded), sign));
        sample = hn::IfThenElse(raw, sample, sum);
        hn::StoreU(sample, d, &units.codes[i][b]);
        remainders = hn::ShiftRight<kRiceBits>(remainders);
      }
      const auto placed = hn::ShiftLeftSame(hn::And(sample, maxValue), component.shift);
      hn::StoreU(hn::Or(hn::LoadU(d, &strip[i][b]), placed), d, &strip[i][b]);
    }
  }
}

void storeStrip(const TileShape& shape, const Strip& strip, int top, TileRows<uint8_t> rows) {
  const Words d;
  WideRow words;
  for (int y = 0; y < std::min(kBlockSide, shape.tile.height - top); ++y) {
    const PerBlock* samples = &strip[static_cast<size_t>(y) * kBlockSide];
    for (size_t b = 0; b < kBlocksAcross; b += hn::Lanes(d)) {
      hn::StoreInterleaved4(hn::LoadU(d, &samples[0][b]), hn::LoadU(d, &samples[1][b]), hn::LoadU(d, &samples[2][b]),
                            hn::LoadU(d, &samples[3][b]), d, &words[b * kBlockSide]);
    }
    narrowRow(shape, words.data(), rows.row(top + y));
  }
}

Damage decode(const TileShape& shape, CodedBytes data, bool /*delta*/, TileRows<uint8_t> rows) {
  const LiveList live(shape);
  const BitReader in{data.data()};
  const size_t end = 8 * data.size();
  uint32_t headAt = 0;
  uint32_t bodyAt = allHeadBits(shape);
  alignas(64) Strip strip;
  std::array<StripUnits, kMaxComponents> units{};
  for (int top = 0; top < shape.tile.height; top += kBlockSide) {
    for (int b = 0, blocks = blocksAcross(shape.tile); b < blocks; ++b) {
      for (int c = 0; c < live.count; ++c) {
        if (bodyAt > end) return Damage::kLength;
        const Component component = live.components[c];
        const auto head = units[c].codes[0][b] = static_cast<uint32_t>(in.window(headAt));
        const uint32_t length = units[c].lengths[b] = lengthInHead(head, component.bits);
        if (!isValidLength(length) || !readUnit(in, bodyAt, b, component, units[c])) return Damage::kValue;
        headAt += unitHeadBits(component.bits);
        bodyAt += bodyBits(length, component.bits);
      }
    }
    for (PerBlock& words : strip) words.fill(shape.live.constants);
    for (int c = 0; c < live.count; ++c) reconstructUnits(units[c], live.components[c], strip);
    storeStrip(shape, strip, top, rows);
  }
  return bitsToBytes(bodyAt) == data.size() ? Damage::kNone : Damage::kLength;
}

}  // namespace

tiled::TileCoder targetTileCoder() { return {measure, scalarTileCoder().codedBytes, write, decode}; }

#endif
}  // namespace rdv::dpcm_gr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::dpcm_gr {

HWY_EXPORT(targetTileCoder);

tiled::TileCoder simdTileCoder() { return HWY_DYNAMIC_DISPATCH(targetTileCoder)(); }

}  // namespace rdv::dpcm_gr
#endif
