#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "codec/screen/format/format.h"

// The rules by which a coded word follows from its neighbours: the subtraction of green from red and blue, the seven
// spatial predictors, the hash of the context colour cache, and the keys of the palette. The encoder and both decoders
// share them. See "Painting" in docs/format/screen.md.
namespace rdv::screen {

// A live component, which is one that varies within the frame. `leadMask` equals `mask` if the lead channel (green) is
// subtracted from this one, and is 0 otherwise.
struct Channel {
  uint32_t shift = 0;
  uint32_t bits = 0;
  uint32_t mask = 0;
  uint32_t leadMask = 0;

  bool operator==(const Channel&) const = default;
};

// The live components in coding order. The lead, which is green or luma, comes first.
struct Channels {
  std::array<Channel, kMaxComponents> channel{};
  int count = 0;
  uint32_t constants = 0;  // the bits of the components that are not live

  static constexpr Channels of(const PlaneLayout& layout, LiveComponents live) {
    Channels all{.constants = live.constants};
    int lead = -1;
    for (int c = layout.count - 1; c >= 0; --c) {
      const Role role = layout.components[c].role;
      if (live.has(c) && (role == Role::kGreen || role == Role::kLuma)) lead = c;
    }
    // Turn -1 adds the lead, and the other turns add the rest in the layout's order.
    for (int turn = -1; turn < layout.count; ++turn) {
      const int c = turn < 0 ? lead : turn;
      if (c < 0 || !live.has(c) || (turn >= 0 && c == lead)) continue;
      const Component& own = layout.components[c];
      const bool subtracts = lead >= 0 && layout.components[lead].role == Role::kGreen &&
                             layout.components[lead].bits == own.bits &&
                             (own.role == Role::kRed || own.role == Role::kBlue);
      all.channel[all.count++] = {own.shift, own.bits, own.maxValue(), subtracts ? own.maxValue() : 0};
    }
    return all;
  }

  // Returns the channels of 8-bit RGB, which most screens have. As compile-time constants, they take nearly half the
  // work out of a photo's prediction.
  static constexpr Channels ofRgbBytes(uint32_t constants) {
    return {{{{8, 8, 0xFF, 0}, {0, 8, 0xFF, 0xFF}, {16, 8, 0xFF, 0xFF}, {}}}, 3, constants};
  }
  [[nodiscard]] constexpr std::span<const Channel> used() const { return {channel.data(), static_cast<size_t>(count)}; }
  [[nodiscard]] constexpr bool areRgbBytes() const {
    constexpr Channels kRgb = ofRgbBytes(0);
    return count == 3 && channel[0] == kRgb.channel[0] && channel[1] == kRgb.channel[1] &&
           channel[2] == kRgb.channel[2];
  }

  [[nodiscard]] constexpr int bits() const {
    return static_cast<int>(channel[0].bits + channel[1].bits + channel[2].bits + channel[3].bits);
  }
  // Returns what is subtracted from that channel of the word: its green, or 0.
  [[nodiscard]] constexpr int lead(const Channel& which, uint32_t word) const {
    return static_cast<int>(word >> channel[0].shift & which.leadMask);
  }
  [[nodiscard]] constexpr int sample(const Channel& which, uint32_t word) const {
    return static_cast<int>(word >> which.shift & which.mask) - lead(which, word);
  }
};

// Calls body(channels, count) with a count that is known at compile time, so that loops over the channels unroll. With
// 8-bit RGB, the channels are constants too. A plane without channels gets one that has no bits.
template <class Body>
RDV_PORTABLE void withFixedChannels(const Channels& channels, const Body& body) {
  if (channels.areRgbBytes()) {
    body(Channels::ofRgbBytes(channels.constants), std::integral_constant<int, 3>());
  } else if (channels.count <= 1) {
    body(channels, std::integral_constant<int, 1>());
  } else if (channels.count == 2) {
    body(channels, std::integral_constant<int, 2>());
  } else if (channels.count == 3) {
    body(channels, std::integral_constant<int, 3>());
  } else {
    body(channels, std::integral_constant<int, kMaxComponents>());
  }
}

// Residuals are stored modulo their channel's range. This extends the sign of one.
constexpr int signedResidual(const Channel& channel, uint32_t residual) {
  return static_cast<int>(residual << (32 - channel.bits)) >> (32 - channel.bits);
}
// The zigzag code maps 0, -1, 1, -2, 2... to 0, 1, 2, 3, 4...
constexpr uint32_t foldSign(int value) {
  return static_cast<uint32_t>(value) << 1 ^ static_cast<uint32_t>(value >> 31);
}
constexpr int unfoldSign(uint32_t folded) { return static_cast<int>(folded >> 1) ^ -static_cast<int>(folded & 1); }

// Predicts a sample from its neighbours to the left (L), above (A) and in the corner between them (C):
//
//   0  L + A - C, clamped between L and A: the median predictor of LOCO-I and JPEG-LS
//   1  L + A - C: the gradient predictor
//   2  (3 L + 3 A - 2 C + 2) / 4
//   3  (L + A) / 2
//   4  L
//   5  A
//   6  0
//
// All are computed as one weighted sum, so that GPU lanes with different predictors do not diverge. Hexadecimal digit p
// of each constant, counted from the right, is predictor p's weight in quarters.
constexpr int predict(int predictor, int left, int above, int corner) {
  constexpr int kLeftWeights = 0x0042344;
  constexpr int kAboveWeights = 0x0402344;
  constexpr int kCornerWeights = 0x0000244;
  constexpr int kRounding = 0x0000200;
  const auto weight = [=](int table) { return table >> (4 * predictor) & 15; };
  const int planar = (weight(kLeftWeights) * left + weight(kAboveWeights) * above - weight(kCornerWeights) * corner +
                      weight(kRounding)) >>
                     2;
  return predictor == 0 ? min(max(planar, min(left, above)), max(left, above)) : planar;
}

// A fresh colour is a literal that is neither cached nor in the palette. It is coded as a photo word with predictor 4.
inline constexpr int kFreshMode = kPhoto + 2 * 4;

constexpr int predictorOf(int mode) { return (mode - kPhoto) >> 1; }
constexpr bool isOverBase(int mode) { return mode >= kPhoto && ((mode - kPhoto) & 1) == 1; }

// A working copy of a tile's words. It has a margin above and to the left, so that every word has neighbours without
// reading another tile. The margin repeats the word one step back along its edge.
struct Canvas {
  static constexpr int kStride = kTileSide + 8;
  static constexpr int kOrigin = kStride + 8;

  alignas(32) std::array<uint32_t, size_t{kStride} * (kTileSide + 1)> words;

  static constexpr int at(int x, int y) { return kOrigin + y * kStride + x; }
  constexpr uint32_t& operator[](int index) { return words[index]; }
  constexpr const uint32_t& operator[](int index) const { return words[index]; }

  // `first` is the base of the tile's first word.
  constexpr void startMargin(uint32_t first) { words[at(-1, -1)] = words[at(0, -1)] = words[at(-1, 0)] = first; }
  // Copies word `i` of the top row and of the left column into the margin.
  constexpr void extendMargin(int i) {
    if (i + 1 == kTileSide) return;
    words[at(i + 1, -1)] = words[at(i, 0)];
    words[at(-1, i + 1)] = words[at(0, i)];
  }
  // Sets a word, and its copy in the margin if it has one.
  constexpr void set(int x, int y, uint32_t word) {
    words[at(x, y)] = word;
    if (y == 0 && x + 1 < kTileSide) words[at(x + 1, -1)] = word;
    if (x == 0 && y + 1 < kTileSide) words[at(-1, y + 1)] = word;
  }
};

// Stands in for a Canvas where only one word, at index 0, and its neighbours are at hand.
struct Neighbourhood {
  uint32_t own;
  uint32_t left;
  uint32_t above;
  uint32_t corner;

  // Takes the words around index `at`, and keeps these bits of each.
  static constexpr Neighbourhood of(const Canvas& words, int at, uint32_t bits) {
    return {words[at] & bits, words[at - 1] & bits, words[at - Canvas::kStride] & bits,
            words[at - Canvas::kStride - 1] & bits};
  }
  constexpr uint32_t operator[](int at) const {
    return at == 0 ? own : at == -1 ? left : at == -Canvas::kStride ? above : corner;
  }
};

// Predicts the sample at index `at`. `base` is read only if `overBase`.
template <class Words>
constexpr int predictSample(const Channels& channels, const Channel& channel, int predictor, bool overBase,
                            const Words& words, const Words& base, int at) {
  const auto sampleAt = [&](int i) {
    return channels.sample(channel, words[i]) - channels.sample(channel, overBase ? base[i] : 0);
  };
  return predict(predictor, sampleAt(at - 1), sampleAt(at - Canvas::kStride), sampleAt(at - Canvas::kStride - 1)) +
         channels.sample(channel, overBase ? base[at] : 0);
}

// Returns the residuals of the word at index `at`, each in the bits of its component. `kCount`
// comes from withFixedChannels, or is 0 for a loop of variable length.
template <int kCount = 0, class Words>
constexpr uint32_t computeResiduals(const Channels& channels, int predictor, bool overBase, const Words& words,
                                    const Words& base, int at) {
  uint32_t residuals = 0;
  RDV_UNROLL_CHANNELS
  for (int c = 0; c < (kCount == 0 ? channels.count : kCount); ++c) {
    const Channel& channel = channels.channel[c];
    const int predicted = predictSample(channels, channel, predictor, overBase, words, base, at);
    residuals |= (static_cast<uint32_t>(channels.sample(channel, words[at]) - predicted) & channel.mask)
                 << channel.shift;
  }
  return residuals;
}

// Inverts computeResiduals. `kCount` may exceed the number of channels, since the spare ones have no bits.
template <int kCount, class Words>
constexpr uint32_t reconstructWord(const Channels& channels, int predictor, bool overBase, uint32_t residuals,
                                   const Words& words, const Words& base, int at) {
  uint32_t word = channels.constants;
  RDV_UNROLL_CHANNELS
  for (int c = 0; c < kCount; ++c) {
    const Channel& channel = channels.channel[c];
    const int predicted =
        predictSample(channels, channel, predictor, overBase, words, base, at) + channels.lead(channel, word);
    word |= ((static_cast<uint32_t>(predicted) + (residuals >> channel.shift)) & channel.mask) << channel.shift;
  }
  return word;
}

// A shortcut with the same result as reconstructWord in kFreshMode. Each channel of a fresh colour is that of the word
// to the left plus a difference. The differences need no neighbour, so they can be prepared in parallel, and only one
// packed addition depends on the word before.
class FreshRule {
 public:
  constexpr explicit FreshRule(const Channels& channels) : constants_(channels.constants) {
    for (const Channel& channel : channels.channel) {
      lowBits_ |= channel.mask >> 1 << channel.shift;
      topBits_ |= (channel.mask ^ channel.mask >> 1) << channel.shift;
      followsLead_ |= (channel.leadMask & 1) << channel.shift;
    }
    leadShift_ = channels.channel[0].shift;
    leadMask_ = channels.channel[0].mask;
  }

  [[nodiscard]] constexpr uint32_t differences(uint32_t residuals) const {
    return add(residuals, (residuals >> leadShift_ & leadMask_) * followsLead_);
  }
  [[nodiscard]] constexpr uint32_t word(uint32_t left, uint32_t differences) const {
    return add(left, differences) | constants_;
  }

 private:
  // Adds all channels at once. The top bit of each is added by XOR, so that no carry leaves its channel.
  [[nodiscard]] constexpr uint32_t add(uint32_t a, uint32_t b) const {
    return ((a & lowBits_) + (b & lowBits_)) ^ ((a ^ b) & topBits_);
  }

  uint32_t constants_;
  uint32_t lowBits_ = 0;
  uint32_t topBits_ = 0;
  uint32_t followsLead_ = 0;  // the lowest bit of each channel from which green is subtracted
  uint32_t leadShift_ = 0;
  uint32_t leadMask_ = 0;
};

// The context colour cache remembers which literal last followed each pair of left and upper neighbours. It is indexed
// by a multiplicative hash of the pair. A literal that the cache predicts needs no further symbol.
inline constexpr int kColourCacheBits = 18;
inline constexpr size_t kColourCacheSize = size_t{1} << kColourCacheBits;

constexpr uint32_t colourCacheIndex(const Canvas& words, int at) {
  const uint64_t key = uint64_t{words[at - 1]} << 32 | words[at - Canvas::kStride];
  return static_cast<uint32_t>(key * 0x9E3779B97F4A7C15 >> (64 - kColourCacheBits));
}

// Returns what the neighbours of a covered word see in its place: the word above it. So no coded word has to wait for a
// block copy within the frame.
constexpr uint32_t standIn(const Canvas& words, uint32_t base, int x, int y) {
  return y == 0 ? base : words[Canvas::at(x, y - 1)];
}

constexpr bool isLiteral(WordKind kind) { return kind >= WordKind::kCachedColour; }

// Returns the word of a class that is not a literal: its base, or its left or upper neighbour. The canvas must still
// hold the base at `at`.
constexpr uint32_t repeatedWord(WordKind kind, const Canvas& words, int at) {
  return words[at - (kind == WordKind::kLeft ? 1 : kind == WordKind::kAbove ? Canvas::kStride : 0)];
}

// Returns the key under which a header lists a colour of the palette. It packs the channels' samples with the lead in
// the lowest bits, so that greys have neighbouring keys and the gaps between sorted keys are small.
constexpr uint32_t paletteKey(const Channels& channels, uint32_t colour) {
  uint64_t key = 0;
  for (int c = channels.count - 1; c >= 0; --c) {
    const Channel& channel = channels.channel[c];
    key = key << channel.bits | (static_cast<uint32_t>(channels.sample(channel, colour)) & channel.mask);
  }
  return static_cast<uint32_t>(key);
}

constexpr uint32_t colourOfKey(const Channels& channels, uint32_t key) {
  uint32_t colour = channels.constants;
  for (int c = 0; c < channels.count; ++c) {
    const Channel& channel = channels.channel[c];
    colour |= ((key + static_cast<uint32_t>(channels.lead(channel, colour))) & channel.mask) << channel.shift;
    key >>= channel.bits;
  }
  return colour;
}

}  // namespace rdv::screen
