#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

// The arithmetic coder of the `archive` codec. One class both encodes and decodes, so that each model is written once:
// every call takes the value to encode, which a decoder ignores, and returns the value that was coded.
namespace rdv::archive {

inline constexpr int kProbabilityBits = 16;
inline constexpr int kTokens = 32;
inline constexpr int kFrequencyBits = 15;

// Element t is the sum of the frequencies of the tokens below t. Every frequency is at least 1.
using TokenStarts = std::array<int16_t, kTokens>;

class RangeCoder {
 public:
  // Makes an encoder, which appends to `output`.
  explicit RangeCoder(std::vector<uint8_t>& output) : output_(&output) {}
  // Makes a decoder. It reads zeros beyond the end, and any input decodes to some values.
  explicit RangeCoder(std::span<const uint8_t> input) : input_(input) {
    for (int i = 0; i < kWindowBits / 16; ++i) offset_ = offset_ << 16 | nextTwoBytes();
  }

  [[nodiscard]] bool encodes() const { return output_ != nullptr; }

  // `probability` is that of a 1, from 1 to 65535.
  bool codeBit(bool bit, uint32_t probability) {
    const uint64_t ofOne = (range_ >> kProbabilityBits) * probability;
    if (!encodes()) bit = offset_ < ofOne;
    narrow(bit ? 0 : ofOne, bit ? ofOne : range_ - ofOne);
    return bit;
  }

  // Codes up to 32 bits whose values are all equally likely.
  uint32_t codeRaw(uint32_t value, int bits) {
    if (bits <= 16) return codeShortRaw(value, bits);
    const uint32_t high = codeShortRaw(value >> 16, bits - 16);
    return high << 16 | codeShortRaw(value & 0xFFFF, 16);
  }

  int codeToken(int token, const TokenStarts& starts) {
    const uint64_t unit = range_ >> kFrequencyBits;
    if (!encodes()) {
      const auto point = static_cast<int16_t>(std::min<uint64_t>(offset_ / unit, INT16_MAX));
      int16_t above = 0;
      for (const int16_t start : starts) above = static_cast<int16_t>(above + (start > point ? 1 : 0));
      token = kTokens - 1 - above;
    }
    const uint64_t start = unit * starts[token];
    narrow(start, (token + 1 < kTokens ? unit * starts[token + 1] : range_) - start);
    return token;
  }

  // Ends an encoder's output with as few bytes as decode rightly whatever follows them.
  void finish() {
    for (int bytes = 0;; ++bytes) {
      const uint64_t step = uint64_t{1} << (kWindowBits - 8 * bytes);
      const uint64_t gap = -offset_ & (step - 1);
      if (gap + step > range_) continue;
      offset_ += gap;
      emit(bytes);
      return;
    }
  }

 private:
  static constexpr int kWindowBits = 48;
  static constexpr uint64_t kWindow = uint64_t{1} << kWindowBits;

  uint32_t codeShortRaw(uint32_t value, int bits) {
    const uint64_t unit = range_ >> bits;
    const uint32_t last = (1U << bits) - 1;
    if (!encodes()) value = static_cast<uint32_t>(std::min<uint64_t>(offset_ / unit, last));
    narrow(unit * value, value == last ? range_ - unit * value : unit);
    return value;
  }

  void narrow(uint64_t start, uint64_t size) {
    offset_ += encodes() ? start : -start;
    range_ = size;
    if (range_ >= kWindow >> 16) return;
    range_ <<= 16;
    if (encodes()) {
      emit(2);
    } else {
      offset_ = offset_ << 16 | nextTwoBytes();
    }
  }

  // Moves the highest bytes of the window to the output.
  void emit(int bytes) {
    append(*output_, offset_, bytes);
    offset_ = offset_ << 8 * bytes & (kWindow - 1);
  }
  // A carry above the window is added to the bytes before it.
  [[gnu::noinline]] static void append(std::vector<uint8_t>& output, uint64_t window, int bytes) {
    if (window >= kWindow) {
      for (auto byte = output.rbegin(); ++*byte == 0;) ++byte;
    }
    for (int i = 1; i <= bytes; ++i) output.push_back(static_cast<uint8_t>(window >> (kWindowBits - 8 * i)));
  }

  uint32_t nextTwoBytes() {
    uint32_t value = 0;
    for (int i = 0; i < 2; ++i, ++read_) value = value << 8 | (read_ < input_.size() ? input_[read_] : 0);
    return value;
  }

  uint64_t range_ = kWindow;
  // In an encoder this is the low end of the range. In a decoder it is the distance from there to the input's value.
  uint64_t offset_ = 0;
  std::vector<uint8_t>* output_ = nullptr;
  std::span<const uint8_t> input_;
  size_t read_ = 0;
};

}  // namespace rdv::archive
