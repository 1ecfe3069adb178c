#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace rdv {

static_assert(std::endian::native == std::endian::little);

// Calls `use` with a value of the unsigned type that has `bytes` bytes: 1, 2 or 4.
template <class Use>
void withWordType(int bytes, const Use& use) {
  if (bytes == 1) return use(uint8_t{});
  if (bytes == 2) return use(uint16_t{});
  use(uint32_t{});
}

// A row of integers at any alignment, `step` bytes apart.
struct Spacing {
  int bytes = 1;
  size_t step = 1;
  bool bigEndian = false;

  static Spacing dense(int bytes) { return {bytes, static_cast<size_t>(bytes), false}; }
};

inline uint32_t swapped(uint32_t value, size_t bytes) { return __builtin_bswap32(value) >> (32 - 8 * bytes); }

inline void loadWords(const uint8_t* row, Spacing spacing, std::span<uint32_t> words) {
  withWordType(spacing.bytes, [=](auto word) {
    for (size_t x = 0; x < words.size(); ++x) {
      std::memcpy(&word, row + x * spacing.step, sizeof word);
      words[x] = spacing.bigEndian ? swapped(word, sizeof word) : word;
    }
  });
}

inline void storeWords(std::span<const uint32_t> words, Spacing spacing, uint8_t* row) {
  withWordType(spacing.bytes, [=](auto word) {
    for (size_t x = 0; x < words.size(); ++x) {
      word = static_cast<decltype(word)>(spacing.bigEndian ? swapped(words[x], sizeof word) : words[x]);
      std::memcpy(row + x * spacing.step, &word, sizeof word);
    }
  });
}

}  // namespace rdv
