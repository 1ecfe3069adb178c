#pragma once

#include <cstdint>

#include "codec/common/bytes.h"
#include "codec/screen/format/tables.h"

// The entropy coder of one segment. The syntax is written once, against either of two coders: each call takes the
// value that a writer stores, and returns it or the value that a reader finds.
namespace rdv::screen {

inline constexpr uint32_t kMinState = 1U << 16;
inline constexpr int kMaxRawBits = 14;  // in one step

class SegmentReader {
 public:
  static constexpr bool kWrites = false;

  // A writer's state starts at 0, so the reader's ends there and needs no bytes beyond the segment.
  RDV_PORTABLE SegmentReader(const uint8_t* bytes, uint32_t size, const Tables& tables)
      : next_(bytes + size % 2), end_(bytes + size), ends_(tables.ends.data()), state_(size % 2 == 1 ? bytes[0] : 0) {
    fetch();
    refill();
    refill();
  }

  template <Family kFamily>
  RDV_PORTABLE int token(int context, int /*value*/) {
    const uint16_t* ends = ends_ + kFamily.firstEntry + context * kFamily.stride;
    const uint32_t slot = state_ & (kProbabilityOne - 1);
    int found = 0;
    uint32_t start = 0;
    uint32_t end = 0;
    if constexpr (kFamily.stride == 4) {
      const uint64_t four = fourAt(ends);
      end = static_cast<uint16_t>(four);
      for (int i = 1; i < kFamily.tokens; ++i) {
        const bool beyond = slot >= static_cast<uint16_t>(four >> (16 * i - 16));
        found += beyond ? 1 : 0;
        start = beyond ? end : start;
        end = beyond ? static_cast<uint16_t>(four >> (16 * i)) : end;
      }
    } else if (end = ends[0]; slot >= end) {  // the first token is mostly the commonest
      uint64_t sums = passed(fourAt(ends), slot) + passed(fourAt(ends + 4), slot);
      if (sums >> 48 == 2) {
        for (int i = 8; i < kFamily.stride; i += 4) sums += passed(fourAt(ends + i), slot);
      }
      found = endsUpTo(sums);
      start = ends[found - 1];
      end = ends[found];
    }
    state_ = (end - start) * (state_ >> kProbabilityBits) + slot - start;
    refill();
    ++tokens_;
    return found;
  }

  RDV_PORTABLE uint32_t step(int count, uint32_t /*value*/) {
    const uint32_t value = state_ & ((1U << count) - 1);
    state_ >>= count;
    refill();
    return value;
  }

  RDV_PORTABLE void require(bool holds) { valid_ = valid_ && holds; }
  [[nodiscard]] RDV_PORTABLE bool valid() const { return valid_; }
  [[nodiscard]] RDV_PORTABLE int tokens() const { return tokens_; }
  [[nodiscard]] RDV_PORTABLE bool finished() const { return state_ == 0 && next_ == end_; }

 private:
  static constexpr uint64_t kOnes = 0x0001000100010001;

  static RDV_PORTABLE uint64_t fourAt(const uint16_t* ends) { return loadAligned<uint64_t>(ends); }
  // A 1 in each quarter whose end is not beyond the slot.
  static RDV_PORTABLE uint64_t passed(uint64_t four, uint32_t slot) {
    return ((slot | 0x8000) * kOnes - four) >> 15 & kOnes;
  }
  static RDV_PORTABLE int endsUpTo(uint64_t sums) { return static_cast<int>(sums * kOnes >> 48); }

  // One word ahead, so that a kernel does not wait for memory.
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

// A token, as its entry in Tables, and the raw bits that follow it. Either may be missing.
struct Symbol {
  static constexpr uint32_t kNoEntry = (1U << 14) - 1;
  static_assert(kEntries <= kNoEntry);

  uint32_t packed;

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
    open_ = static_cast<uint32_t>(kFamily.firstEntry + context * kFamily.stride + value);
    *next_++ = {open_};
    return value;
  }

  RDV_PORTABLE uint32_t step(int count, uint32_t value) {
    if (count == 0) return 0;
    if (open_ != Symbol::kNoEntry) --next_;
    *next_++ = {open_ | static_cast<uint32_t>(count) << 14 | value << 18};
    open_ = Symbol::kNoEntry;
    return value;
  }

  RDV_PORTABLE void require(bool /*holds*/) {}
  [[nodiscard]] static RDV_PORTABLE bool valid() { return true; }
  [[nodiscard]] static RDV_PORTABLE int tokens() { return 0; }
  [[nodiscard]] RDV_PORTABLE Symbol* end() const { return next_; }

 private:
  Symbol* next_;
  uint32_t open_ = Symbol::kNoEntry;  // the last symbol's token, while it has no raw bits
};

// A symbol with all that its coding needs but the coder's state, so that the chain of states waits for no division.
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

// Takes the steps of a segment from the last to the first, and writes backwards from `end`.
class BackwardCoder {
 public:
  RDV_PORTABLE explicit BackwardCoder(uint16_t* end) : next_(end) {}

  RDV_PORTABLE void code(const CodingStep& step) {
    if (state_ > ~uint32_t{0} >> step.symbol.rawCount()) spill();
    state_ = state_ << step.symbol.rawCount() | step.symbol.raw();
    if (state_ >> (32 - kProbabilityBits) >= step.frequency) spill();
    auto quotient = static_cast<uint32_t>(uint64_t{state_} * step.reciprocal >> 32);  // right, or 1 too small
    quotient += state_ - quotient * step.frequency >= step.frequency ? 1 : 0;
    state_ += quotient * (kProbabilityOne - step.frequency) + step.start;
  }

  // Returns the segment's first byte.
  RDV_PORTABLE uint8_t* finish() {
    while (state_ > 0xFF) spill();
    auto* first = reinterpret_cast<uint8_t*>(next_);
    if (state_ != 0) *--first = static_cast<uint8_t>(state_);
    return first;
  }

 private:
  RDV_PORTABLE void spill() {
    *--next_ = static_cast<uint16_t>(state_);
    state_ >>= 16;
  }

  uint16_t* next_;
  uint32_t state_ = 0;
};

// Up to 16 raw bits.
template <class Coder>
RDV_PORTABLE uint32_t codeBits(Coder& coder, int count, uint32_t value) {
  if (count <= kMaxRawBits) return coder.step(count, value);
  const uint32_t low = coder.step(8, value & 0xFF);
  return low | coder.step(count - 8, value >> 8) << 8;
}

// The first `direct` numbers are their own tokens. Then two tokens have 1 raw bit, two have 2, and so on.
constexpr int tokenOfNumber(int direct, uint32_t value) {
  if (value < static_cast<uint32_t>(direct)) return static_cast<int>(value);
  const uint32_t shifted = value - direct + 4;
  const int raw = bitWidth(shifted) - 2;
  return min(direct + 2 * (raw - 1) + static_cast<int>(shifted >> raw & 1), kMaxTokens - 1);
}

inline constexpr int kWide = 4;     // for numbers of any size
inline constexpr int kNarrow = 16;  // for those that are mostly small

// A number below 65536. The last token is followed by all its 16 bits.
template <Family kFamily, class Coder>
RDV_PORTABLE uint32_t codeNumber(Coder& coder, int context, int direct, uint32_t value) {
  const int token = coder.template token<kFamily>(context, Coder::kWrites ? tokenOfNumber(direct, value) : 0);
  if (token < direct) return token;
  if (token == kMaxTokens - 1) return codeBits(coder, 16, value);
  const int raw = (token - direct) / 2 + 1;
  const uint32_t first = ((2U + (token - direct) % 2) << raw) + direct - 4;
  return first + coder.step(raw, value - first);
}

}  // namespace rdv::screen
