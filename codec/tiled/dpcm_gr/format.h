#pragma once

#include <array>
#include <cstdint>

#include "codec/common/portable.h"
#include "codec/tiled/packet.h"

// The dpcm-gr codec is differential pulse-code modulation (DPCM) with Golomb-Rice codes. It has only key frames. These
// are the rules of docs/format/dpcm-gr.md, for the CPU and for kernels. That page also names the paper cited below.
//
// A unit is one component of a 4x4 block. Its first sample, the seed, is stored as it is. Each other sample is
// predicted from its left or upper neighbour, and the difference is split into a remainder of 2 bits and a quotient in
// unary. A unit for which that is too long is stored raw. The unit's head holds the seed and the length of the unary
// field, and its body holds the rest. All heads come first, so that a prefix sum of the lengths finds every body.
//
// In the templates, a Writer has put(value, bits), which takes up to 32 bits or more. A Reader has window(at), which
// returns the 64 bits from bit `at` on. A parameter `bits` is otherwise the depth of the component.
namespace rdv::dpcm_gr {

inline constexpr int kBlockSide = 4;
inline constexpr int kSamples = kBlockSide * kBlockSide;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;

inline constexpr int kRiceBits = 2;  // the Rice parameter, which the paper calls k
inline constexpr uint32_t kRemainderMask = (1 << kRiceBits) - 1;
inline constexpr int kLengthBits = 7;
inline constexpr int kRemainderBits = (kSamples - 1) * kRiceBits;
inline constexpr uint32_t kRaw = 0;                      // the length that marks a raw body
inline constexpr uint32_t kMinUnaryBits = kSamples - 1;  // the length if all quotients are 0
inline constexpr uint32_t kMaxUnaryBits = 68;            // the paper's limit
// The heads of a whole tile take at most this much. A block's seeds together fill at most a word of 32 bits.
inline constexpr int kMaxHeadBytes = kTileWords / kSamples * (32 + kMaxComponents * kLengthBits) / 8;

using Samples = std::array<uint32_t, kSamples>;

constexpr int blocksAcross(const Tile& tile) { return divideUp(tile.width, kBlockSide); }
constexpr int blockCount(const Tile& tile) { return blocksAcross(tile) * divideUp(tile.height, kBlockSide); }

// ---- Differences.

// Returns the sample to the left, or the one above for the first column.
constexpr int predictorIndex(int sample) { return sample % kBlockSide == 0 ? sample - kBlockSide : sample - 1; }

// Returns sample i's difference from its predictor, modulo 2^bits and zigzag-coded: 0, -1, 1, -2 become 0, 1, 2, 3.
constexpr uint32_t foldedDifference(const Samples& samples, int i, int bits) {
  const int32_t difference =
      static_cast<int32_t>((samples[i] - samples[predictorIndex(i)]) << (32 - bits)) >> (32 - bits);
  return static_cast<uint32_t>(2 * difference ^ difference >> 31);
}
constexpr uint32_t unfold(uint32_t folded) { return folded >> 1 ^ (0 - (folded & 1)); }

// ---- Heads.

constexpr uint32_t bodyBits(uint32_t length, int bits) {
  return length == kRaw ? (kSamples - 1) * bits : kRemainderBits + length;
}
// Returns the length that a head states: that of the unary field, or kRaw if the unit is better stored raw.
constexpr uint32_t lengthForQuotients(uint32_t sumOfQuotients, int bits) {
  const uint32_t length = kMinUnaryBits + sumOfQuotients;
  return length <= kMaxUnaryBits && kRemainderBits + length <= bodyBits(kRaw, bits) ? length : kRaw;
}
constexpr uint32_t lengthForSamples(const Samples& samples, int bits) {
  uint32_t quotients = 0;
  for (int i = 1; i < kSamples; ++i) quotients += foldedDifference(samples, i, bits) >> kRiceBits;
  return lengthForQuotients(quotients, bits);
}
constexpr bool isValidLength(uint32_t length) {
  return length == kRaw || (length >= kMinUnaryBits && length <= kMaxUnaryBits);
}

constexpr int unitHeadBits(int bits) { return bits + kLengthBits; }
constexpr uint32_t packHead(uint32_t seed, uint32_t length, int bits) { return seed | length << bits; }
constexpr uint32_t lengthInHead(uint32_t head, int bits) { return head >> bits & ((1 << kLengthBits) - 1); }

constexpr uint32_t blockHeadBits(const tiled::TileShape& shape) {
  uint32_t sum = 0;
  for (int c = 0; c < shape.layout.count; ++c)
    sum += shape.live.has(c) ? unitHeadBits(shape.layout.components[c].bits) : 0;
  return sum;
}
constexpr uint32_t allHeadBits(const tiled::TileShape& shape) { return blockCount(shape.tile) * blockHeadBits(shape); }
constexpr uint32_t bitsToBytes(uint32_t bits) { return (bits + 7) / 8; }

// ---- The unary field. The positions of its zeros are the paper's equation 1. It may be longer than 64 bits, so it is
// handled in two halves, each of which fits 61 bits.

inline constexpr int kSecondHalf = 9;  // the first sample of the second half

template <class Quotient, class Writer>
RDV_PORTABLE void writeUnary(const Quotient& quotientAt, Writer& out) {
  const auto writeHalf = [&](int first, int end) {
    uint64_t zeros = 0;
    int bits = 0;
    for (int i = first; i < end; ++i) {
      bits += static_cast<int>(quotientAt(i));
      zeros |= uint64_t{1} << bits++;
    }
    const uint64_t code = zeros ^ bitRange(0, bits);
    out.put(static_cast<uint32_t>(code), min(bits, 32));
    if (bits > 32) out.put(static_cast<uint32_t>(code >> 32), bits - 32);
  };
  writeHalf(1, kSecondHalf);
  writeHalf(kSecondHalf, kSamples);
}

// Calls onQuotient(sample, quotient) for samples 1 to 15, and returns whether the quotients fill the field exactly.
template <class Reader, class OnQuotient>
RDV_PORTABLE bool readUnary(const Reader& in, uint32_t at, uint32_t length, const OnQuotient& onQuotient) {
  // A half that runs out of its window counts as 64 bits, which no valid length allows.
  const auto readHalf = [&](uint32_t from, int first, int end) {
    uint64_t zeros = ~in.window(from);
    int bits = 0;
    for (int i = first; i < end; ++i, zeros &= zeros - 1) {
      const int zero = lowestBit(zeros | uint64_t{1} << 63);
      onQuotient(i, static_cast<uint32_t>(zero - bits));
      bits = zero + 1;
    }
    return static_cast<uint32_t>(bits);
  };
  const uint32_t front = readHalf(at, 1, kSecondHalf);
  return front + readHalf(at + front, kSecondHalf, kSamples) == length;
}

// ---- Bodies.

template <class Writer>
RDV_PORTABLE void writeBody(const Samples& samples, uint32_t length, int bits, Writer& out) {
  if (length == kRaw) {
    for (int i = 1; i < kSamples; ++i) out.put(samples[i], bits);
    return;
  }
  uint32_t remainders = 0;
  for (int i = kSamples - 1; i > 0; --i) {
    remainders = remainders << kRiceBits | (foldedDifference(samples, i, bits) & kRemainderMask);
  }
  out.put(remainders, kRemainderBits);
  writeUnary([&](int i) { return foldedDifference(samples, i, bits) >> kRiceBits; }, out);
}

// Fills samples 1 to 15; the caller has put the seed in sample 0. The caller must mask off the bits above the
// component's depth. Returns false for a damaged body, and the samples are then meaningless.
template <class Reader>
RDV_PORTABLE bool readBody(const Reader& in, uint32_t at, uint32_t length, int bits, Samples& samples) {
  if (length == kRaw) {
    for (int i = 1; i < kSamples; ++i) samples[i] = static_cast<uint32_t>(in.window(at + (i - 1) * bits));
    return true;
  }
  const auto remainders = static_cast<uint32_t>(in.window(at));
  return readUnary(in, at + kRemainderBits, length, [&](int i, uint32_t quotient) {
    const uint32_t folded = quotient << kRiceBits | (remainders >> (kRiceBits * (i - 1)) & kRemainderMask);
    samples[i] = samples[predictorIndex(i)] + unfold(folded);
  });
}

}  // namespace rdv::dpcm_gr
