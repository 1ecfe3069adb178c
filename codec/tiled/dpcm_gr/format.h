#pragma once

#include <array>
#include <cstdint>

#include "codec/common/portable.h"
#include "codec/tiled/packet.h"

// The rules of docs/format/dpcm-gr.md, for the CPU and for kernels. A writer has put(value, bits), for up to 32 bits at
// least, and a reader has window(at), the 64 bits from that one on.
namespace rdv::dpcm_gr {

inline constexpr int kBlockSide = 4;
inline constexpr int kSamples = kBlockSide * kBlockSide;
inline constexpr int kBlocksAcross = kTileSide / kBlockSide;

inline constexpr int kRiceBits = 2;  // the paper's k
inline constexpr uint32_t kRemainderMask = (1 << kRiceBits) - 1;
inline constexpr int kLengthBits = 7;
inline constexpr int kRemainderBits = (kSamples - 1) * kRiceBits;
inline constexpr uint32_t kRaw = 0;  // as a length
inline constexpr uint32_t kShortestUnary = kSamples - 1;
inline constexpr uint32_t kLongestUnary = 68;
inline constexpr int kMaxHeadBytes = kTileWords / kSamples * (32 + kMaxComponents * kLengthBits) / 8;

using Samples = std::array<uint32_t, kSamples>;

constexpr int blocksAcross(const Tile& tile) { return divideUp(tile.width, kBlockSide); }
constexpr int blocksOf(const Tile& tile) { return blocksAcross(tile) * divideUp(tile.height, kBlockSide); }

// ---- Differences.

constexpr int predictorOf(int sample) { return sample % kBlockSide == 0 ? sample - kBlockSide : sample - 1; }

constexpr uint32_t foldedDifference(const Samples& samples, int i, int bits) {
  const int32_t difference = static_cast<int32_t>((samples[i] - samples[predictorOf(i)]) << (32 - bits)) >> (32 - bits);
  return static_cast<uint32_t>(2 * difference ^ difference >> 31);
}
constexpr uint32_t unfold(uint32_t folded) { return folded >> 1 ^ (0 - (folded & 1)); }

// ---- Heads.

constexpr uint32_t bodyBits(uint32_t length, int bits) {
  return length == kRaw ? (kSamples - 1) * bits : kRemainderBits + length;
}
constexpr uint32_t lengthFor(uint32_t sumOfQuotients, int bits) {
  const uint32_t length = kShortestUnary + sumOfQuotients;
  return length <= kLongestUnary && kRemainderBits + length <= bodyBits(kRaw, bits) ? length : kRaw;
}
constexpr uint32_t lengthOf(const Samples& samples, int bits) {
  uint32_t quotients = 0;
  for (int i = 1; i < kSamples; ++i) quotients += foldedDifference(samples, i, bits) >> kRiceBits;
  return lengthFor(quotients, bits);
}
constexpr bool isLength(uint32_t length) {
  return length == kRaw || (length >= kShortestUnary && length <= kLongestUnary);
}

constexpr int headBitsOf(int bits) { return bits + kLengthBits; }
constexpr uint32_t headOf(uint32_t seed, uint32_t length, int bits) { return seed | length << bits; }
constexpr uint32_t lengthInHead(uint32_t head, int bits) { return head >> bits & ((1 << kLengthBits) - 1); }

constexpr uint32_t blockHeadBits(const tiled::TileShape& shape) {
  uint32_t sum = 0;
  for (int c = 0; c < shape.layout.count; ++c)
    sum += shape.live.has(c) ? headBitsOf(shape.layout.components[c].bits) : 0;
  return sum;
}
constexpr uint32_t allHeadBits(const tiled::TileShape& shape) { return blocksOf(shape.tile) * blockHeadBits(shape); }
constexpr uint32_t bytesFor(uint32_t bits) { return (bits + 7) / 8; }

// ---- The unary field. The places of its zeros are the paper's equation 1. Either half of the quotients fits 61 bits.

inline constexpr int kSecondHalf = 9;  // the sample that starts it

template <class Quotient, class Writer>
RDV_PORTABLE void writeUnary(const Quotient& quotientOf, Writer& out) {
  const auto writeHalf = [&](int first, int end) {
    uint64_t zeros = 0;
    int bits = 0;
    for (int i = first; i < end; ++i) {
      bits += static_cast<int>(quotientOf(i));
      zeros |= uint64_t{1} << bits++;
    }
    const uint64_t code = zeros ^ bitRange(0, bits);
    out.put(static_cast<uint32_t>(code), min(bits, 32));
    if (bits > 32) out.put(static_cast<uint32_t>(code >> 32), bits - 32);
  };
  writeHalf(1, kSecondHalf);
  writeHalf(kSecondHalf, kSamples);
}

// Calls take(sample, quotient), and returns whether the quotients fill the field.
template <class Reader, class Take>
RDV_PORTABLE bool readUnary(const Reader& in, uint32_t at, uint32_t length, const Take& take) {
  // A half that runs out of its window counts as 64 bits, which no valid length allows.
  const auto readHalf = [&](uint32_t from, int first, int end) {
    uint64_t zeros = ~in.window(from);
    int bits = 0;
    for (int i = first; i < end; ++i, zeros &= zeros - 1) {
      const int zero = lowestBit(zeros | uint64_t{1} << 63);
      take(i, static_cast<uint32_t>(zero - bits));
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

// Sample 0 is the seed. Samples come with bits above their own, and may be anything if it returns false.
template <class Reader>
RDV_PORTABLE bool readBody(const Reader& in, uint32_t at, uint32_t length, int bits, Samples& samples) {
  if (length == kRaw) {
    for (int i = 1; i < kSamples; ++i) samples[i] = static_cast<uint32_t>(in.window(at + (i - 1) * bits));
    return true;
  }
  const auto remainders = static_cast<uint32_t>(in.window(at));
  return readUnary(in, at + kRemainderBits, length, [&](int i, uint32_t quotient) {
    const uint32_t folded = quotient << kRiceBits | (remainders >> (kRiceBits * (i - 1)) & kRemainderMask);
    samples[i] = samples[predictorOf(i)] + unfold(folded);
  });
}

}  // namespace rdv::dpcm_gr
