#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

// Loads and stores rows of 8-, 16- or 32-bit words as 32-bit integers. Code that takes pixels apart, in
// core/picture/samples.h and media/pixel/, is then written once for all word sizes and both byte orders.
namespace rdv {

// Little-endian words are copied as they are, without swapping.
static_assert(std::endian::native == std::endian::little);

// Calls `use` with a value of the unsigned type that has `bytes` bytes: 1, 2 or 4.
template <class Use>
void withWordType(int bytes, const Use& use) {
  if (bytes == 1) return use(uint8_t{});
  if (bytes == 2) return use(uint16_t{});
  use(uint32_t{});
}

// Describes how the words of a row lie in memory. They need no alignment.
struct WordSpacing {
  int bytes = 1;    // of one word: 1, 2 or 4
  size_t step = 1;  // in bytes, from the start of one word to the next
  bool bigEndian = false;

  // Returns the spacing of little-endian words without gaps, as in the planes of a Picture.
  static WordSpacing dense(int bytes) { return {bytes, static_cast<size_t>(bytes), false}; }
};

// Reverses the order of the lowest `bytes` bytes, and drops the others.
inline uint32_t byteSwap(uint32_t value, size_t bytes) { return __builtin_bswap32(value) >> (32 - 8 * bytes); }

inline void loadWords(const uint8_t* row, WordSpacing spacing, std::span<uint32_t> words) {
  withWordType(spacing.bytes, [=](auto word) {
    for (size_t x = 0; x < words.size(); ++x) {
      std::memcpy(&word, row + x * spacing.step, sizeof word);
      words[x] = spacing.bigEndian ? byteSwap(word, sizeof word) : word;
    }
  });
}

// Bits that do not fit a word are dropped.
inline void storeWords(std::span<const uint32_t> words, WordSpacing spacing, uint8_t* row) {
  withWordType(spacing.bytes, [=](auto word) {
    for (size_t x = 0; x < words.size(); ++x) {
      word = static_cast<decltype(word)>(spacing.bigEndian ? byteSwap(words[x], sizeof word) : words[x]);
      std::memcpy(row + x * spacing.step, &word, sizeof word);
    }
  });
}

}  // namespace rdv
