#pragma once

#include <array>
#include <cstdint>

#include "codec/screen/format/format.h"

// How a coded word follows from its neighbours.
namespace rdv::screen {

// A live component. `leadMask` is not 0 where green is subtracted from it.
struct Channel {
  uint32_t shift = 0;
  uint32_t bits = 0;
  uint32_t mask = 0;
  uint32_t leadMask = 0;

  bool operator==(const Channel&) const = default;
};

// The live components in coding order: green or luma leads.
struct Channels {
  std::array<Channel, kMaxComponents> channel{};
  int count = 0;
  uint32_t constants = 0;

  static constexpr Channels of(const PlaneLayout& layout, LiveComponents live) {
    Channels all{.constants = live.constants};
    int lead = -1;
    for (int c = layout.count - 1; c >= 0; --c) {
      const Role role = layout.components[c].role;
      if (live.has(c) && (role == Role::kGreen || role == Role::kLuma)) lead = c;
    }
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

  // What most screens have. As constants, these take nearly half the work out of a photo's prediction.
  static constexpr Channels ofRgbBytes(uint32_t constants) {
    return {{{{8, 8, 0xFF, 0}, {0, 8, 0xFF, 0xFF}, {16, 8, 0xFF, 0xFF}, {}}}, 3, constants};
  }
  [[nodiscard]] constexpr bool areRgbBytes() const {
    constexpr Channels kRgb = ofRgbBytes(0);
    return count == 3 && channel[0] == kRgb.channel[0] && channel[1] == kRgb.channel[1] &&
           channel[2] == kRgb.channel[2];
  }

  [[nodiscard]] constexpr int bits() const {
    return static_cast<int>(channel[0].bits + channel[1].bits + channel[2].bits + channel[3].bits);
  }
  [[nodiscard]] constexpr int lead(const Channel& of, uint32_t word) const {
    return static_cast<int>(word >> channel[0].shift & of.leadMask);
  }
  [[nodiscard]] constexpr int sample(const Channel& of, uint32_t word) const {
    return static_cast<int>(word >> of.shift & of.mask) - lead(of, word);
  }
};

// A residual is stored modulo its range and coded with the sign in the lowest bit.
constexpr int signedResidual(const Channel& channel, uint32_t residual) {
  return static_cast<int>(residual << (32 - channel.bits)) >> (32 - channel.bits);
}
constexpr uint32_t foldSign(int value) {
  return static_cast<uint32_t>(value) << 1 ^ static_cast<uint32_t>(value >> 31);
}
constexpr int unfoldSign(uint32_t folded) { return static_cast<int>(folded >> 1) ^ -static_cast<int>(folded & 1); }

// Nibble p of each table is predictor p's weight in quarters, so that lanes with different predictors do not diverge.
// Predictor 0 is the median: predictor 1, kept between the left and the upper sample.
constexpr int predict(int predictor, int left, int above, int corner) {
  const auto weight = [=](int table) { return table >> (4 * predictor) & 15; };
  const int planar =
      (weight(0x0042344) * left + weight(0x0402344) * above - weight(0x0000244) * corner + weight(0x200)) >> 2;
  return predictor == 0 ? min(max(planar, min(left, above)), max(left, above)) : planar;
}

// A fresh colour is coded as a photo word with this mode.
inline constexpr int kFreshMode = kPhoto + 2 * 4;

constexpr int predictorOf(int mode) { return (mode - kPhoto) / 2; }
constexpr bool isOverBase(int mode) { return mode >= kPhoto && (mode - kPhoto) % 2 == 1; }

// A tile's words with a margin above and to the left, which repeats the word one step back along that edge.
struct Canvas {
  static constexpr int kStride = kTileSide + 8;
  static constexpr int kOrigin = kStride + 8;

  alignas(32) std::array<uint32_t, size_t{kStride} * (kTileSide + 1)> words;

  static constexpr int at(int x, int y) { return kOrigin + y * kStride + x; }
  constexpr uint32_t& operator[](int index) { return words[index]; }
  constexpr const uint32_t& operator[](int index) const { return words[index]; }

  // `first` is the base of the tile's first word.
  constexpr void startMargin(uint32_t first) { words[at(-1, -1)] = words[at(0, -1)] = words[at(-1, 0)] = first; }
  // Copies word `i` of both edges into the margin.
  constexpr void extendMargin(int i) {
    if (i + 1 == kTileSide) return;
    words[at(i + 1, -1)] = words[at(i, 0)];
    words[at(-1, i + 1)] = words[at(0, i)];
  }
  constexpr void set(int x, int y, uint32_t word) {
    words[at(x, y)] = word;
    if (y == 0 && x + 1 < kTileSide) words[at(x + 1, -1)] = word;
    if (x == 0 && y + 1 < kTileSide) words[at(-1, y + 1)] = word;
  }
};

// Predicts the sample at index `at`. `base` is read only if `overBase`.
constexpr int predictSample(const Channels& channels, const Channel& channel, int predictor, bool overBase,
                            const Canvas& words, const Canvas& base, int at) {
  const auto near = [&](int i) {
    return channels.sample(channel, words[i]) - channels.sample(channel, overBase ? base[i] : 0);
  };
  return predict(predictor, near(at - 1), near(at - Canvas::kStride), near(at - Canvas::kStride - 1)) +
         channels.sample(channel, overBase ? base[at] : 0);
}

constexpr uint32_t residualsOf(const Channels& channels, int mode, const Canvas& words, const Canvas& base, int at) {
  uint32_t residuals = 0;
  for (int c = 0; c < channels.count; ++c) {
    const Channel& channel = channels.channel[c];
    const int predicted = predictSample(channels, channel, predictorOf(mode), isOverBase(mode), words, base, at);
    residuals |= (static_cast<uint32_t>(channels.sample(channel, words[at]) - predicted) & channel.mask)
                 << channel.shift;
  }
  return residuals;
}

// `kCount` is at least the number of channels; the spare ones have no bits.
template <int kCount>
constexpr uint32_t wordOfResiduals(const Channels& channels, int mode, uint32_t residuals, const Canvas& words,
                                   const Canvas& base, int at) {
  uint32_t word = channels.constants;
  for (int c = 0; c < kCount; ++c) {
    const Channel& channel = channels.channel[c];
    const int predicted = predictSample(channels, channel, predictorOf(mode), isOverBase(mode), words, base, at) +
                          channels.lead(channel, word);
    word |= ((static_cast<uint32_t>(predicted) + (residuals >> channel.shift)) & channel.mask) << channel.shift;
  }
  return word;
}

// What kFreshMode comes to: each channel of the word to the left, plus a difference that needs no neighbour.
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
  // No carry leaves its channel.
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

inline constexpr int kFollowerBits = 18;
inline constexpr size_t kFollowers = size_t{1} << kFollowerBits;

constexpr uint32_t followerSlot(const Canvas& words, int at) {
  const uint64_t key = uint64_t{words[at - 1]} << 32 | words[at - Canvas::kStride];
  return static_cast<uint32_t>(key * 0x9E3779B97F4A7C15 >> (64 - kFollowerBits));
}

// What neighbours see in place of a word under a rectangle, so that nothing waits for copies within the frame.
constexpr uint32_t standIn(const Canvas& words, uint32_t base, int x, int y) {
  return y == 0 ? base : words[Canvas::at(x, y - 1)];
}

constexpr bool isLiteral(Kind kind) { return kind >= Kind::kFollower; }

// The word of a class that is no literal. The word at `at` must still be its base.
constexpr uint32_t repeatedWord(Kind kind, const Canvas& words, int at) {
  return words[at - (kind == Kind::kLeft ? 1 : kind == Kind::kAbove ? Canvas::kStride : 0)];
}

// The palette lists colours as keys in which greys lie close together: the channels' samples, the lead lowest.
constexpr uint32_t keyOfColour(const Channels& channels, uint32_t colour) {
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
