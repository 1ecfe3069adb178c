#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/archive/model/followers.h"
#include "codec/archive/model/hash_table.h"
#include "codec/archive/model/neighbours.h"
#include "codec/archive/model/window_hashes.h"

// The hash tables that give the colours which followed a word's surroundings before. Each table has one kind of
// context, from a window of 49x16 words down to the left neighbour alone.
//
// They are far larger than a cache, and a decoder learns each word's context only from the word before. So the line of
// the large table depends only on the rows above, which are known early, and the other tables are prefetched on a
// guess.
namespace rdv::archive {

inline constexpr int kTables = 11;
// The contexts of the first tables are these windows.
inline constexpr std::array<Window, 7> kWindows{
    {{4, 24, 24, 24}, {3, 12, 8, 12}, {1, 10, 1, 10}, {1, 3, 3, 3}, {2, 1, 3, 1}, {0, 1, 1, 2}, {1, 0, 0, 0}}};
inline constexpr int kWindowTables = kWindows.size();
// Every word is looked up in these two.
inline constexpr int kLargeTable = 1;
inline constexpr int kSmallTable = 3;

using Entries = std::array<Followers*, kTables>;

class FollowerTables {
 public:
  FollowerTables(const Kernels& kernels, int tableBits, int maxWidth) : windows_(kernels, maxWidth) {
    for (int table = 0; table < kTables; ++table) tables_.emplace_back(bitsOf(table, tableBits));
  }
  static uint64_t bytesFor(int tableBits) {
    uint64_t bytes = 0;
    for (int table = 0; table < kTables; ++table) bytes += sizeof(Followers) << bitsOf(table, tableBits);
    return bytes;
  }

  [[nodiscard]] const WindowHashes& windows() const { return windows_; }
  // `likely` is a row of words that the span is likely to have. It only steers the prefetching.
  void startSpan(const PaddedPlane& words, uint32_t plane, const Span& span, const uint32_t* likely) {
    windows_.start(words, span);
    for (int x = span.first; x < span.end; ++x) windows_.append(x, likely[x]);
    plane_ = plane;
    end_ = span.end;
    hashedPlace_ = -1;
    for (int x = span.first; x < span.first + kLookAhead; ++x) prefetchLargeAndSmall(x);
  }
  // Gives the word at x, once it is known.
  void append(int x, uint32_t word) {
    windows_.append(x, word);
    prefetchLargeAndSmall(x + kLookAhead);
  }

  // Looking a context up makes an empty entry for it if it has none.
  void findLargeAndSmall(int x, Entries& entries) const {
    entries[kSmallTable] = &find(kSmallTable, hashWindow(kSmallTable, x));
    entries[kLargeTable] = &findLarge(x);
  }
  // Finds the entries of the other tables, and prefetches those that the next word has if this one is `guess`.
  void findOthers(const Neighbours& near, int x, uint32_t guess, Entries& entries) {
    if (hashedPlace_ != x || hashedAfter_ != near.left()) hashAndPrefetch(near, near.left(), x);
    const std::array hashes = hashes_;
    if (x + 1 < end_) {
      windows_.append(x, guess);
      hashAndPrefetch(near.next(), guess, x + 1);
    }
    for (int table = 0; table < kTables; ++table) {
      if (table != kLargeTable && table != kSmallTable) entries[table] = &find(table, hashes[table]);
    }
  }

 private:
  static constexpr int kLookAhead = 12;
  static constexpr int kWays = 4;  // the entries in a line of the large table

  // Small contexts take fewer values.
  static int bitsOf(int table, int tableBits) { return tableBits - (table <= kLargeTable ? 0 : table < 6 ? 1 : 2); }
  static uint32_t checkOf(uint64_t hash) { return hash >> 32 & 511; }

  [[nodiscard]] uint64_t hashWindow(int table, int x) const {
    return hashOf(windows_.above(kWindows[table], x), windows_.run(kWindows[table].run, x), plane_);
  }

  void hashAndPrefetch(const Neighbours& near, uint32_t left, int x) {
    RDV_UNROLL_FULLY
    for (int table = 0; table < kWindowTables; ++table) hashes_[table] = hashWindow(table, x);
    const uint32_t baseCross = shortHashOf(shortHashOf(near.baseAt(1, 0), near.baseAt(0, 1)) + near.base(),
                                           shortHashOf(near.baseAt(-1, 0), near.baseAt(0, -1)));
    const int agreement = packBits(near.above() == near.baseAt(0, -1), left == near.baseAt(-1, 0));
    hashes_[kWindowTables] = hashOf(baseCross, shortHashOf(left, near.above()), plane_);
    hashes_[kWindowTables + 1] = hashOf(0, windows_.run(4, x), plane_);
    hashes_[kWindowTables + 2] = hashOf(near.base(), agreement * 4, plane_);
    hashes_[kWindowTables + 3] = hashOf(left, 0, plane_);
    for (int table = 0; table < kTables; ++table) {
      if (table != kLargeTable) prefetch(&tables_[table][hashes_[table]]);
    }
    hashedPlace_ = x;
    hashedAfter_ = left;
  }

  [[nodiscard]] Followers& find(int table, uint64_t hash) const {
    Followers& entry = tables_[table][hash];
    entry.claim(checkOf(hash));
    return entry;
  }

  void prefetchLargeAndSmall(int x) const {
    if (x >= end_) return;
    prefetch(&tables_[kLargeTable][hashOf(windows_.above(kWindows[kLargeTable], x), 0, plane_)]);
    prefetch(&tables_[kSmallTable][hashWindow(kSmallTable, x)]);
  }

  [[nodiscard]] Followers& findLarge(int x) const {
    const uint32_t above = windows_.above(kWindows[kLargeTable], x);
    const uint64_t hash = hashWindow(kLargeTable, x);
    // Below a flat area or a rule anything may start, and all those contexts would crowd into one line.
    const bool isPlain = above == windows_.above(kWindows[kLargeTable], x - 1);
    Followers* line = tables_[kLargeTable].groupOf(isPlain ? hash : hashOf(above, 0, plane_), kWays);
    Followers* rarest = line;
    for (Followers* entry = line; entry != line + kWays; ++entry) {
      if (entry->check() == checkOf(hash)) return *entry;
      rarest = entry->count(0) < rarest->count(0) ? entry : rarest;
    }
    rarest->claim(checkOf(hash));
    return *rarest;
  }

  WindowHashes windows_;
  std::vector<HashTable<Followers>> tables_;
  uint32_t plane_ = 0;
  int end_ = 0;
  // These are the hashes of the word at `hashedPlace_`, if its left neighbour is `hashedAfter_`.
  std::array<uint64_t, kTables> hashes_{};
  int hashedPlace_ = -1;
  uint32_t hashedAfter_ = 0;
};

}  // namespace rdv::archive
