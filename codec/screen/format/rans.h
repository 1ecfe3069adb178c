#pragma once

#include <cstdint>
#include <cstring>

#include "codec/common/bytes.h"
#include "codec/screen/format/tables.h"

// The entropy coder of a segment: rANS (range asymmetric numeral systems) with static tables, a 32-bit state, 12-bit
// probabilities and 16-bit renormalisation. It is defined in docs/format/screen-segments.md.
//
// A table divides the range 0 to 4095 among a context's tokens, in proportion to their frequencies. The reader finds
// the token whose interval holds the low 12 bits of the state. It then shrinks the state by that token's probability,
// and shifts in 16 more bits if the state has fallen below 2^16. Raw bits are taken straight from the bottom of the
// state. The writer does the inverse, so it must code the symbols from last to first. Encoding therefore has two
// stages: SymbolWriter lists the symbols, which are counted to choose the tables, and RansEncoder then codes the list
// backwards.
//
// The reader has no table from the 4096 positions to tokens, which would take megabytes for all contexts. It searches
// the cumulative frequencies instead, comparing four 16-bit values at once in a 64-bit integer (SWAR).
//
// SegmentReader and SymbolWriter have the same interface, so that the syntax_*.h files state the syntax once for both
// directions. Each call takes the value to write, which a reader ignores, and returns the value written or read.
namespace rdv::screen {

inline constexpr uint32_t kMinState = 1U << 16;
inline constexpr int kMaxRawBits = 14;  // in one call of rawBits

class SegmentReader {
 public:
  static constexpr bool kWrites = false;

  // A writer's state starts at 0 rather than kMinState, so the reader ends at 0 and needs no bytes beyond the segment.
  // An odd length means that the first byte holds the top of the state.
  RDV_PORTABLE SegmentReader(const uint8_t* bytes, uint32_t size, const Tables& tables)
      : next_(bytes + size % 2), end_(bytes + size), ends_(tables.ends.data()), state_(size % 2 == 1 ? bytes[0] : 0) {
    fetch();
    refill();
    refill();
  }

  // `kTriesFirst` tests for the first token before it searches a long table, since that is usually the commonest.
  template <Family kFamily, bool kTriesFirst = true>
  RDV_PORTABLE int token(int context, int /*value*/) {
    const uint16_t* ends = ends_ + kFamily.firstEntry + context * kFamily.stride;
    const uint32_t position = state_ & (kProbabilityOne - 1);
    int found = 0;
    uint32_t start = 0;
    uint32_t end = 0;
    // A table of up to four tokens is searched without a branch.
    if constexpr (kFamily.stride == 4) {
      const uint64_t four = loadFourEnds(ends);
      end = static_cast<uint16_t>(four);
      for (int i = 1; i < kFamily.tokens; ++i) {
        const bool beyond = position >= static_cast<uint16_t>(four >> (16 * i - 16));
        found += beyond ? 1 : 0;
        start = beyond ? end : start;
        end = beyond ? static_cast<uint16_t>(four >> (16 * i)) : end;
      }
    } else if (end = kTriesFirst ? ends[0] : 0; position >= end) {
      uint64_t sums = markPassedEnds(loadFourEnds(ends), position) + markPassedEnds(loadFourEnds(ends + 4), position);
      // The rest of the table matters only if both ends[3] and ends[7] were passed.
      if (sums >> 48 == 2) {
        for (int i = 8; i < kFamily.stride; i += 4) sums += markPassedEnds(loadFourEnds(ends + i), position);
      }
      found = sumQuarters(sums);
      start = kTriesFirst || found > 0 ? ends[found - 1] : 0;
      end = ends[found];
    }
    state_ = (end - start) * (state_ >> kProbabilityBits) + position - start;
    refill();
    ++tokens_;
    return found;
  }

  RDV_PORTABLE uint32_t rawBits(int count, uint32_t /*value*/) {
    const uint32_t value = state_ & ((1U << count) - 1);
    state_ >>= count;
    refill();
    return value;
  }

  RDV_PORTABLE void require(bool holds) { valid_ = valid_ && holds; }
  [[nodiscard]] RDV_PORTABLE bool valid() const { return valid_; }
  [[nodiscard]] RDV_PORTABLE int tokens() const { return tokens_; }
  [[nodiscard]] RDV_PORTABLE bool finished() const { return state_ == 0 && next_ == end_; }

  // With these, other code can read a stretch of the segment and hand it back.
  [[nodiscard]] RDV_PORTABLE uint32_t state() const { return state_; }
  [[nodiscard]] RDV_PORTABLE const uint8_t* next() const { return next_; }
  [[nodiscard]] RDV_PORTABLE const uint8_t* end() const { return end_; }
  RDV_PORTABLE void resume(uint32_t state, const uint8_t* next, int tokensRead) {
    state_ = state;
    next_ = next;
    tokens_ += tokensRead;
    fetch();
  }

 private:
  static constexpr uint64_t kOnes = 0x0001000100010001;

  static RDV_PORTABLE uint64_t loadFourEnds(const uint16_t* ends) { return loadAligned<uint64_t>(ends); }
  // Returns a 1 in each 16-bit quarter whose end is at most `position`. Bit 15 is a guard, which the subtraction clears
  // only where the end is greater.
  static RDV_PORTABLE uint64_t markPassedEnds(uint64_t four, uint32_t position) {
    return ((position | 0x8000) * kOnes - four) >> 15 & kOnes;
  }
  // Adds up the four quarters, which the multiplication gathers in the top one.
  static RDV_PORTABLE int sumQuarters(uint64_t sums) { return static_cast<int>(sums * kOnes >> 48); }

  // Loads the next 16 bits before they are needed, so that a kernel does not wait for memory.
  RDV_PORTABLE void fetch() {
    if (next_ != end_) ahead_ = loadLittle(next_, 2);
  }
  RDV_PORTABLE void refill() {
    if (state_ >= kMinState || next_ == end_) return;
    state_ = state_ << 16 | ahead_;
    next_ += 2;
    fetch();
  }

  const uint8_t* next_;
  const uint8_t* end_;
  const uint16_t* ends_;
  uint32_t state_;
  uint32_t ahead_ = 0;
  int tokens_ = 0;
  bool valid_ = true;
};

// A token and the raw bits that follow it, either of which may be missing. From the bottom, `packed` holds the token's
// index in Tables::ends (14 bits), the number of raw bits (4) and those bits (14).
struct Symbol {
  static constexpr uint32_t kNoEntry = (1U << 14) - 1;
  static_assert(kEntries <= kNoEntry);

  uint32_t packed;

  static constexpr Symbol of(uint32_t entry, int rawCount, uint32_t raw) {
    return {entry | static_cast<uint32_t>(rawCount) << 14 | raw << 18};
  }
  [[nodiscard]] constexpr uint32_t entry() const { return packed & kNoEntry; }
  [[nodiscard]] constexpr uint32_t rawCount() const { return packed >> 14 & 15; }
  [[nodiscard]] constexpr uint32_t raw() const { return packed >> 18; }
};

// Lists a segment's symbols, which are counted to choose the tables and then coded backwards.
class SymbolWriter {
 public:
  static constexpr bool kWrites = true;

  RDV_PORTABLE explicit SymbolWriter(Symbol* symbols) : next_(symbols) {}

  template <Family kFamily>
  RDV_PORTABLE int token(int context, int value) {
    lastEntry_ = static_cast<uint32_t>(kFamily.firstEntry + context * kFamily.stride + value);
    *next_++ = {lastEntry_};
    return value;
  }

  RDV_PORTABLE uint32_t rawBits(int count, uint32_t value) {
    if (count == 0) return 0;
    if (lastEntry_ != Symbol::kNoEntry) --next_;
    *next_++ = Symbol::of(lastEntry_, count, value);
    lastEntry_ = Symbol::kNoEntry;
    return value;
  }

  RDV_PORTABLE void require(bool /*holds*/) {}
  [[nodiscard]] static RDV_PORTABLE bool valid() { return true; }
  [[nodiscard]] static RDV_PORTABLE int tokens() { return 0; }
  [[nodiscard]] RDV_PORTABLE Symbol* end() const { return next_; }
  // Goes on after symbols that the caller has listed from end() on.
  RDV_PORTABLE void resume(Symbol* next) {
    next_ = next;
    lastEntry_ = Symbol::kNoEntry;
  }

 private:
  Symbol* next_;
  uint32_t lastEntry_ = Symbol::kNoEntry;  // the last symbol's token, for as long as raw bits can still join it
};

// A symbol with its interval and the reciprocal of its frequency. These are prepared in parallel, so that the serial
// chain of states waits for no table and no division.
struct alignas(16) CodingStep {
  Symbol symbol;
  uint32_t start;
  uint32_t frequency;
  uint32_t reciprocal;

  // A missing token is coded as one that is certain, which changes nothing.
  static constexpr CodingStep of(Symbol symbol, const uint16_t* ends) {
    const uint32_t entry = symbol.entry();
    const bool missing = entry == Symbol::kNoEntry;
    // The entry before a table's first is the end of another table, which is kProbabilityOne.
    const uint32_t start = missing || entry == 0 ? 0 : ends[entry - 1] % kProbabilityOne;
    const uint32_t frequency = missing ? kProbabilityOne : ends[entry] - start;
    return {symbol, start, frequency, ~uint32_t{0} / frequency};
  }
};

// Takes the symbols of a segment from the last to the first, and writes their bytes backwards from `end`.
class RansEncoder {
 public:
  // A `state` other than 0 takes over from code that has written the segment's later symbols.
  RDV_PORTABLE explicit RansEncoder(uint16_t* end, uint32_t state = 0) : next_(end), state_(state) {}

  RDV_PORTABLE void code(const CodingStep& step) {
    if (state_ > ~uint32_t{0} >> step.symbol.rawCount()) writeLowHalf();
    state_ = state_ << step.symbol.rawCount() | step.symbol.raw();
    if (state_ >> (32 - kProbabilityBits) >= step.frequency) writeLowHalf();
    auto quotient = static_cast<uint32_t>(uint64_t{state_} * step.reciprocal >> 32);  // exact, or 1 too small
    quotient += state_ - quotient * step.frequency >= step.frequency ? 1 : 0;
    state_ += quotient * (kProbabilityOne - step.frequency) + step.start;
  }

  [[nodiscard]] RDV_PORTABLE uint16_t* next() const { return next_; }
  [[nodiscard]] RDV_PORTABLE uint32_t state() const { return state_; }

  // Writes out the final state, and returns the address of the segment's first byte.
  RDV_PORTABLE uint8_t* finish() {
    while (state_ > 0xFF) writeLowHalf();
    auto* first = reinterpret_cast<uint8_t*>(next_);
    if (state_ != 0) *--first = static_cast<uint8_t>(state_);
    return first;
  }

 private:
  RDV_PORTABLE void writeLowHalf() {
    *--next_ = static_cast<uint16_t>(state_);
    state_ >>= 16;
  }

  uint16_t* next_;
  uint32_t state_;
};

// Codes up to 16 raw bits.
template <class Coder>
RDV_PORTABLE uint32_t codeBits(Coder& coder, int count, uint32_t value) {
  if (count <= kMaxRawBits) return coder.rawBits(count, value);
  const uint32_t low = coder.rawBits(8, value & 0xFF);
  return low | coder.rawBits(count - 8, value >> 8) << 8;
}

// Returns twice the base 2 logarithm of a number below 2^24, rounded down to a power of two or 1.5 times one. That is a
// float's exponent and the top bit of its mantissa, which SIMD instructions can read. The result for 0 is negative.
RDV_PORTABLE int halfOctaves(uint32_t value) {
  const auto real = static_cast<float>(static_cast<int>(value));
  int bits = 0;
  std::memcpy(&bits, &real, sizeof bits);
  return (bits >> 22) - 2 * 127;
}

// Returns the token of a number. The first `direct` numbers are their own tokens. After them, two tokens are followed
// by 1 raw bit, two by 2, and so on, as in the distance codes of Deflate.
RDV_PORTABLE int tokenOfNumber(int direct, uint32_t value) {
  const auto number = static_cast<int>(value);
  return min(number, min(direct + halfOctaves(max(number - direct, 0) + 4) - 4, kMaxTokens - 1));
}

// These two take a token from `direct` to 30. They return how many raw bits follow it, and its smallest number.
constexpr int rawBitsOfToken(int direct, int token) { return ((token - direct) >> 1) + 1; }
constexpr uint32_t firstNumberOfToken(int direct, int token) {
  return ((2U + ((token - direct) & 1)) << rawBitsOfToken(direct, token)) + direct - 4;
}

// These are the two values of `direct`.
inline constexpr int kWide = 4;     // suits numbers of any size
inline constexpr int kNarrow = 16;  // suits numbers that are mostly small

// Codes a number below 65536 as a token and raw bits. The last token is an escape, followed by all 16 bits.
template <Family kFamily, class Coder>
RDV_PORTABLE uint32_t codeNumber(Coder& coder, int context, int direct, uint32_t value) {
  const int token = coder.template token<kFamily>(context, Coder::kWrites ? tokenOfNumber(direct, value) : 0);
  if (token < direct) return token;
  if (token == kMaxTokens - 1) return codeBits(coder, 16, value);
  const uint32_t first = firstNumberOfToken(direct, token);
  return first + coder.rawBits(rawBitsOfToken(direct, token), value - first);
}

// Returns the symbol that codeNumber would list, without a branch. The number must have at most kMaxRawBits bits, so
// that it needs no escape.
template <Family kFamily>
RDV_PORTABLE Symbol symbolOfNumber(int context, int direct, uint32_t value) {
  const int token = tokenOfNumber(direct, value);
  const int rawCount = max(rawBitsOfToken(direct, token), 0);
  const uint32_t raw = (value - direct + 4) & ((1U << rawCount) - 1);
  return Symbol::of(kFamily.firstEntry + context * kFamily.stride + token, rawCount, raw);
}

}  // namespace rdv::screen
