// Holds the SIMD routines. Highway compiles this file once for each instruction set, and picks one at run time.

#include "core/picture/interleave.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/picture/interleave.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rdv::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::ScalableTag<uint8_t>;
using Vector = hn::Vec<Bytes>;

// Each routine handles whole vectors, and then calls its scalar version for the remaining words.
void merge(const Interleaver::Rows& rows, int components, uint8_t* words, size_t count) {
  const Bytes d;
  size_t x = 0;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    const Vector first = hn::LoadU(d, rows[0] + x);
    const Vector second = hn::LoadU(d, rows[1] + x);
    if (components == 2) {
      hn::StoreInterleaved2(first, second, d, words + 2 * x);
    } else {
      const Vector fourth = components == 4 ? hn::LoadU(d, rows[3] + x) : hn::Zero(d);
      hn::StoreInterleaved4(first, second, hn::LoadU(d, rows[2] + x), fourth, d, words + 4 * x);
    }
  }
  Interleaver::Rows rest{};
  for (int c = 0; c < components; ++c) rest[c] = rows[c] + x;
  scalarInterleaver().merge(rest, components, words + Interleaver::wordBytes(components) * x, count - x);
}

void split(const uint8_t* words, const Interleaver::MutableRows& rows, int components, size_t count) {
  const Bytes d;
  size_t x = 0;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    Vector first;
    Vector second;
    if (components == 2) {
      hn::LoadInterleaved2(d, words + 2 * x, first, second);
    } else {
      Vector third;
      Vector fourth;
      hn::LoadInterleaved4(d, words + 4 * x, first, second, third, fourth);
      hn::StoreU(third, d, rows[2] + x);
      if (components == 4) hn::StoreU(fourth, d, rows[3] + x);
    }
    hn::StoreU(first, d, rows[0] + x);
    hn::StoreU(second, d, rows[1] + x);
  }
  Interleaver::MutableRows rest{};
  for (int c = 0; c < components; ++c) rest[c] = rows[c] + x;
  scalarInterleaver().split(words + Interleaver::wordBytes(components) * x, rest, components, count - x);
}

void addPaddingByte(const uint8_t* pixels, bool reverse, uint8_t* words, size_t count) {
  const Bytes d;
  size_t x = 0;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    Vector low;
    Vector middle;
    Vector high;
    hn::LoadInterleaved3(d, pixels + 3 * x, low, middle, high);
    hn::StoreInterleaved4(reverse ? high : low, middle, reverse ? low : high, hn::Zero(d), d, words + 4 * x);
  }
  scalarInterleaver().addPaddingByte(pixels + 3 * x, reverse, words + 4 * x, count - x);
}

// One shuffle packs the four pixels of each 16-byte block into its first three lanes of 32 bits, and another closes the
// gaps between the blocks. The last quarter of each stored vector is junk, which the next store overwrites.
void dropPaddingByte(const uint8_t* words, bool reverse, uint8_t* pixels, size_t count) {
  size_t x = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::CappedTag<uint32_t, 16> d;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
  alignas(16) static constexpr uint8_t kByteOrders[2][16] = {{0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
                                                             {2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12}};
  static constexpr int32_t kLaneOrder[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  const auto byteOrder = hn::LoadDup128(bytes, kByteOrders[reverse ? 1 : 0]);
  const hn::RebindToSigned<decltype(d)> indices;
  const auto lastLane = hn::Set(indices, static_cast<int32_t>(hn::Lanes(d)) - 1);
  const auto laneOrder = hn::IndicesFromVec(d, hn::Min(hn::LoadU(indices, kLaneOrder), lastLane));
  for (; 3 * x + hn::Lanes(bytes) <= 3 * count; x += hn::Lanes(d)) {
    const auto blocks = hn::BitCast(d, hn::TableLookupBytes(hn::LoadU(bytes, words + 4 * x), byteOrder));
    hn::StoreU(hn::BitCast(bytes, hn::TableLookupLanes(blocks, laneOrder)), bytes, pixels + 3 * x);
  }
#endif
  scalarInterleaver().dropPaddingByte(words + 4 * x, reverse, pixels + 3 * x, count - x);
}

}  // namespace

Interleaver routines() { return {merge, split, addPaddingByte, dropPaddingByte}; }

}  // namespace rdv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv {

HWY_EXPORT(routines);

Interleaver simdInterleaver() { return HWY_DYNAMIC_DISPATCH(routines)(); }

}  // namespace rdv
#endif
