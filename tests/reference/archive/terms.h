#pragma once

#include <unordered_map>

#include "tests/reference/channels.h"

// Defines the terms of docs/format/archive.md ("Terms"). Short names such as `bits` and `h` are those of the page.
namespace rdv::reference::archive {

template <class... Conditions>
int bits(Conditions... conditions) {
  int number = 0;
  ((number = 2 * number + static_cast<int>(conditions)), ...);
  return number;
}

inline uint32_t u32(int64_t n) { return static_cast<uint32_t>(n); }
inline int32_t i32(int64_t n) { return static_cast<int32_t>(n); }

// This is the page's H().
inline uint64_t hash64(int64_t a, int64_t b, uint64_t seed) {
  const uint64_t product = ((uint64_t{u32(a)} << 32) + u32(b) + seed) * 0x9E3779B97F4A7C15;
  return (product ^ (product >> 32)) * 0xD6E8FEB86659FD93;
}
inline uint32_t h(int64_t a, int64_t b) { return static_cast<uint32_t>(hash64(a, b, 0) >> 32); }

// A table of `1 << n` entries that start as zeros. Only those that are used take memory, and they never move.
template <class Entry>
class HashTable {
 public:
  explicit HashTable(int n) : n_(n) {}

  [[nodiscard]] uint64_t index(uint64_t hash) const { return hash >> (64 - n_); }
  Entry& at(uint64_t index) { return entries_[index]; }
  Entry& pick(uint64_t hash) { return at(index(hash)); }

 private:
  int n_;
  std::unordered_map<uint64_t, Entry> entries_;
};

// A plane's channels and constants. They are in the order of `screen`, but green is never subtracted.
class Channels {
 public:
  Channels() = default;
  Channels(const Shape& shape, uint32_t live, uint32_t constants) : constants_(constants) {
    const reference::Channels order(shape, live, 0);
    for (int c = 0; c < order.count(); ++c) {
      PerChannel one{};
      one[c] = 1;
      list_.push_back({.shift = std::countr_zero(order.rawWord(one)), .bits = order.bits(c)});
    }
  }

  [[nodiscard]] int count() const { return static_cast<int>(list_.size()); }
  [[nodiscard]] int bits(int c) const { return list_[c].bits; }
  [[nodiscard]] int max(int c) const { return (1 << bits(c)) - 1; }
  [[nodiscard]] uint32_t constants() const { return constants_; }
  // This is the page's `word.c`.
  [[nodiscard]] int of(uint32_t word, int c) const { return list_[c].of(word); }
  // Returns the word that has this value in channel `c`, and zeros elsewhere.
  [[nodiscard]] uint32_t placed(int c, int value) const { return u32(value) << list_[c].shift; }

 private:
  std::vector<Component> list_;
  uint32_t constants_ = 0;
};

// Returns the item at this place, or `outside` if the grid has no such place.
template <class T>
T itemAt(const Grid<T>& grid, int x, int y, const T& outside = {}) {
  return grid.has(x, y) ? grid(x, y) : outside;
}

}  // namespace rdv::reference::archive
