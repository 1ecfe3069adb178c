#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "codec/common/prefetch.h"
#include "codec/screen/encode/passes/grow.h"
#include "codec/screen/encode/token_counter.h"

// Defines what a team is, and implements the team of one thread that runs the encoder's passes on a CPU.
//
// The passes are written once, as templates over a team. A team is a group of lanes that run one job together: a warp
// or a thread block on a GPU (gpu/screen/teams.cuh), and a single thread here. All lanes run the same code with the
// same values, except inside the bodies that they give to the members below, which divide the work among them. Every
// member that writes (the loops, `single` and `broadcast`) ends with a barrier for the team. The atomic operations
// and `ballot` are named as in CUDA.
namespace rdv::screen {

struct SerialTeam {
  SharedScratch* shared = nullptr;
  GlobalScratch* global = nullptr;
  TokenCounter* counter = nullptr;

  // Calls body(i) for each i below `count`, in any order.
  template <class Body>
  static RDV_PORTABLE void forEach(int count, const Body& body) {
    for (int i = 0; i < count; ++i) body(i);
  }
  // Calls body(x, y) for each position of an area.
  template <class Body>
  static RDV_PORTABLE void forArea(int width, int height, const Body& body) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) body(x, y);
    }
  }
  // Calls body(bit, rank) for each set bit, where `rank` is the number of set bits below it.
  template <class Body>
  static RDV_PORTABLE void forBits(uint64_t bits, const Body& body) {
    for (int rank = 0; bits != 0; bits &= bits - 1) body(lowestBit(bits), rank++);
  }
  // Returns those of the set bits for which test(bit) holds.
  template <class Test>
  static RDV_PORTABLE uint64_t filterBits(uint64_t bits, const Test& test) {
    uint64_t kept = 0;
    forBits(bits, [&](int bit, int) { kept |= uint64_t{test(bit)} << bit; });
    return kept;
  }
  // Calls body(literal) for each literal of the chunks.
  template <class Body>
  static RDV_PORTABLE void forChunks(uint8_t* arena, const LiteralChunk* chunks, int count, const Body& body) {
    for (int i = 0; i < count; ++i) forEach(chunks[i].count, [&](int j) { body(chunks[i].literals(arena)[j]); });
  }
  // Runs the body on one lane.
  template <class Body>
  static RDV_PORTABLE void single(const Body& body) {
    body();
  }
  // Runs the body on one lane, and returns its result to all.
  template <class Body>
  static RDV_PORTABLE auto broadcast(const Body& body) {
    return body();
  }

  template <class Total = uint32_t, class Term>
  static RDV_PORTABLE Total reduceSum(int count, const Term& term) {
    Total total = 0;
    for (int i = 0; i < count; ++i) total += term(i);
    return total;
  }
  // Returns the largest term(i), or 0 if there are none.
  template <class Term>
  static RDV_PORTABLE uint64_t reduceMax(int count, const Term& term) {
    uint64_t best = 0;
    for (int i = 0; i < count; ++i) best = max<uint64_t>(best, term(i));
    return best;
  }
  // Returns a mask whose bit i is test(i), for at most 64 tests.
  template <class Test>
  static RDV_PORTABLE uint64_t ballot(int count, const Test& test) {
    uint64_t bits = 0;
    for (int i = 0; i < count; ++i) bits |= uint64_t{test(i)} << i;
    return bits;
  }

#ifndef __CUDACC__  // Kernels use a SerialTeam within one lane, and need only the members above.
  static constexpr ptrdiff_t kWordBytes = sizeof(uint32_t);

  // Sums term(x, y) over at most a block. It may stop early once the sum exceeds `limit`.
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
#pragma GCC unroll 1  // Otherwise GCC unrolls the row before it can vectorise it.
        for (int x = 0; x < kBlockSide; ++x) columns[x] += term(x, y);
      }
      for (const uint32_t column : columns) total += column;
    }
    return total;
  }
  // Calls body(x, y) for each position of that many rows of a block. No call may read what another writes.
  template <class Body>
  static void forBlockRows(int rows, const Body& body) {
    for (int y = 0; y < rows; ++y) {
      RDV_VECTORISE
      for (int x = 0; x < kBlockSide; ++x) body(x, y);
    }
  }
  // Calls body(block, x) for each set bit x, where `block` counts the blocks of a tile's row. It may also call it for
  // other words of those blocks. No call may read what another writes.
  template <class Body>
  static void forBlocksOfRow(uint64_t bits, const Body& body) {
    for (int block = 0; block < kBlocksAcross; ++block) {
      if ((bits >> (block * kBlockSide) & 0xFFFF) == 0) continue;
      RDV_VECTORISE
      for (int x = 0; x < kBlockSide; ++x) body(block, x);
    }
  }
  // Returns a bit for each of at most 64 words that differ.
  static uint64_t differences(const uint32_t* a, const uint32_t* b, int count) {
    return ballot(count, [&](int i) { return a[i] != b[i]; });
  }
  static void copyWords(uint32_t* to, ptrdiff_t toStride, const uint32_t* from, ptrdiff_t fromStride, int width,
                        int height) {
    if (width > kTileSide) {
      return copyRowsWithPrefetch(reinterpret_cast<uint8_t*>(to), toStride * kWordBytes,
                                  reinterpret_cast<const uint8_t*>(from), fromStride * kWordBytes, width * kWordBytes,
                                  height);
    }
    for (int y = 0; y < height; ++y) {
      if (width == kBlockSide) {
        std::memcpy(to + y * toStride, from + y * fromStride, sizeof(uint32_t) * kBlockSide);
      } else {
        std::memcpy(to + y * toStride, from + y * fromStride, sizeof(uint32_t) * width);
      }
    }
  }
  // Says that these words are about to be read. Frames outgrow a CPU's caches, and its hardware prefetcher does not
  // follow short rows.
  static void prefetch(const uint32_t* words, ptrdiff_t stride, int width, int height) {
    prefetchRows(reinterpret_cast<const uint8_t*>(words), stride * kWordBytes, width * kWordBytes, height);
  }
  [[nodiscard]] Growth grow(const GrowthQuery& query) const { return growByRows(*this, query); }
  static void sort(uint64_t* keys, int count) { std::sort(keys, keys + count); }

  // Copies those of 16 groups of kWords words whose bits are set, and leaves no gaps.
  template <int kWords>
  static void compact(uint32_t groups, const uint32_t* from, uint32_t* to) {
    forBits(groups,
            [=](int group, int rank) { std::memcpy(to + rank * kWords, from + group * kWords, kWords * kWordBytes); });
  }

  // Counts the symbols' tokens in a histogram that other jobs share.
  void addToHistogram(uint32_t* histogram, const Symbol* symbols, int count) const {
    counter->add(histogram, {symbols, symbols + count});
  }

  // These are atomic among the lanes of a team, which for one thread costs nothing. All return the old value. atomicCas
  // stores the key only if it finds 0.
  static uint32_t atomicAdd(uint32_t* at, uint32_t value) { return std::exchange(*at, *at + value); }
  static uint32_t atomicMax(uint32_t* at, uint32_t value) { return std::exchange(*at, std::max(*at, value)); }
  static uint32_t atomicOr(uint32_t* at, uint32_t bits) { return std::exchange(*at, *at | bits); }
  static uint64_t atomicCas(uint64_t* at, uint64_t key) { return std::exchange(*at, *at == 0 ? key : *at); }

  // These are atomic among all jobs of a pass.
  template <class T>
  static T globalAtomicAdd(T* at, T value) {
    return std::atomic_ref(*at).fetch_add(value, std::memory_order_relaxed);
  }
  static uint32_t globalAtomicMin(uint32_t* at, uint32_t value) {
    const std::atomic_ref cell(*at);
    uint32_t old = cell.load(std::memory_order_relaxed);
    while (value < old && !cell.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
    }
    return old;
  }
  static uint64_t globalAtomicCas(uint64_t* at, uint64_t key) {
    uint64_t old = 0;
    std::atomic_ref(*at).compare_exchange_strong(old, key, std::memory_order_relaxed);
    return old;
  }
#endif
};

}  // namespace rdv::screen
