#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "codec/common/prefetch.h"
#include "codec/screen/encode/grow.h"

namespace rdv::screen {

// The encoder's stages are written once, for a team of lanes that run the same code with the same values and share
// out loops: a warp on a GPU, and this team of one on a CPU. Every loop ends with a barrier for the team.
struct SerialTeam {
  SharedScratch* near = nullptr;
  GlobalScratch* far = nullptr;

  template <class Body>
  static RDV_PORTABLE void forEach(int count, const Body& body) {
    for (int i = 0; i < count; ++i) body(i);
  }
  // body(x, y)
  template <class Body>
  static RDV_PORTABLE void forArea(int width, int height, const Body& body) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) body(x, y);
    }
  }
  // body(bit, how many are below it)
  template <class Body>
  static RDV_PORTABLE void forBits(uint64_t bits, const Body& body) {
    for (int rank = 0; bits != 0; bits &= bits - 1) body(lowestBit(bits), rank++);
  }
  template <class Body>
  static RDV_PORTABLE void forChunks(const LiteralChunk* chunks, int count, const Body& body) {
    for (int i = 0; i < count; ++i) forEach(chunks[i].count, [&](int j) { body(chunks[i].literals[j]); });
  }
  template <class Body>
  static RDV_PORTABLE void once(const Body& body) {
    body();
  }
  // One lane computes a value for all.
  template <class Body>
  static RDV_PORTABLE auto share(const Body& body) {
    return body();
  }

  template <class Total = uint32_t, class Term>
  static RDV_PORTABLE Total sum(int count, const Term& term) {
    Total total = 0;
    for (int i = 0; i < count; ++i) total += term(i);
    return total;
  }
  // 0 for no terms.
  template <class Term>
  static RDV_PORTABLE uint64_t most(int count, const Term& term) {
    uint64_t best = 0;
    for (int i = 0; i < count; ++i) best = max<uint64_t>(best, term(i));
    return best;
  }
  // Of at most 64 tests.
  template <class Test>
  static RDV_PORTABLE uint64_t mask(int count, const Test& test) {
    uint64_t bits = 0;
    for (int i = 0; i < count; ++i) bits |= uint64_t{test(i)} << i;
    return bits;
  }

#ifndef __CUDACC__  // a lane of a GPU uses only the members above
  static constexpr ptrdiff_t kWordBytes = sizeof(uint32_t);

  // Over at most a block. A sum above `limit` may be cut short.
  template <class Term>
  static uint32_t sumArea(int width, int height, uint32_t limit, const Term& term) {
    uint32_t total = 0;
    if (width != kBlockSide || height % kCellSide != 0) {
      forArea(width, height, [&](int x, int y) { total += term(x, y); });
      return total;
    }
    for (int top = 0; top < height && total <= limit; top += kCellSide) {
      std::array<uint32_t, kBlockSide> columns{};
      for (int y = top; y < top + kCellSide; ++y) {
#pragma GCC unroll 1  // or the compiler unrolls the row before it can see a vector loop
        for (int x = 0; x < kBlockSide; ++x) columns[x] += term(x, y);
      }
      for (const uint32_t column : columns) total += column;
    }
    return total;
  }
  static uint64_t differences(const uint32_t* a, const uint32_t* b, int count) {
    return mask(count, [&](int i) { return a[i] != b[i]; });
  }
  static void copyWords(uint32_t* to, ptrdiff_t toStride, const uint32_t* from, ptrdiff_t fromStride, int width,
                        int height) {
    if (width > kTileSide) {
      return streamRows(reinterpret_cast<uint8_t*>(to), toStride * kWordBytes, reinterpret_cast<const uint8_t*>(from),
                        fromStride * kWordBytes, width * kWordBytes, height);
    }
    for (int y = 0; y < height; ++y) {
      if (width == kBlockSide) {
        std::memcpy(to + y * toStride, from + y * fromStride, sizeof(uint32_t) * kBlockSide);
      } else {
        std::memcpy(to + y * toStride, from + y * fromStride, sizeof(uint32_t) * width);
      }
    }
  }
  // These words are about to be read. A CPU's own prefetching does not follow short rows, and frames outgrow its
  // caches.
  static void expect(const uint32_t* words, ptrdiff_t stride, int width, int height) {
    prefetchRows(reinterpret_cast<const uint8_t*>(words), stride * kWordBytes, width * kWordBytes, height);
  }
  [[nodiscard]] Growth grow(const GrowthQuery& query) const { return growByRows(*this, query); }
  static void sort(uint64_t* keys, int count) { std::sort(keys, keys + count); }

  // Other jobs count into the histogram too, so it is touched once for each entry.
  static void tally(uint32_t* histogram, const Symbol* symbols, int count) {
    std::array<uint16_t, Symbol::kNoEntry + 1> own{};
    for (int i = 0; i < count; ++i) ++own[symbols[i].entry()];
    own[Symbol::kNoEntry] = 0;
    for (int i = 0; i < count; ++i) {
      const uint32_t entry = symbols[i].entry();
      if (own[entry] != 0) sharedAdd(&histogram[entry], uint32_t{std::exchange(own[entry], uint16_t{0})});
    }
  }

  // On what only this team uses. All return the old value.
  static uint32_t add(uint32_t* at, uint32_t value) { return std::exchange(*at, *at + value); }
  static uint32_t raise(uint32_t* at, uint32_t value) { return std::exchange(*at, std::max(*at, value)); }
  static uint32_t setBits(uint32_t* at, uint32_t bits) { return std::exchange(*at, *at | bits); }
  static uint64_t claim(uint64_t* at, uint64_t key) { return std::exchange(*at, *at == 0 ? key : *at); }

  // On what all jobs of a stage use.
  template <class T>
  static T sharedAdd(T* at, T value) {
    return std::atomic_ref(*at).fetch_add(value, std::memory_order_relaxed);
  }
  static uint32_t sharedLower(uint32_t* at, uint32_t value) {
    const std::atomic_ref cell(*at);
    uint32_t old = cell.load(std::memory_order_relaxed);
    while (value < old && !cell.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
    }
    return old;
  }
  static uint64_t sharedClaim(uint64_t* at, uint64_t key) {
    uint64_t old = 0;
    std::atomic_ref(*at).compare_exchange_strong(old, key, std::memory_order_relaxed);
    return old;
  }
#endif
};

}  // namespace rdv::screen
