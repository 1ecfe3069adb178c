// Holds the SIMD routines. Highway compiles this file once for each instruction set, and picks one at run time.

#include "media/pixel/interleave.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/pixel/interleave.cpp"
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

// Adds or drops the fourth byte of each pixel. `kFromBytes` is the size of a pixel in `from`, which is 3 or 4.
template <size_t kFromBytes>
void resizePixels(const uint8_t* from, bool reverse, uint8_t* to, size_t count) {
  const Bytes d;
  size_t x = 0;
  for (; x + hn::Lanes(d) <= count; x += hn::Lanes(d)) {
    Vector low;
    Vector middle;
    Vector high;
    if constexpr (kFromBytes == 3) {
      hn::LoadInterleaved3(d, from + 3 * x, low, middle, high);
      hn::StoreInterleaved4(reverse ? high : low, middle, reverse ? low : high, hn::Zero(d), d, to + 4 * x);
    } else {
      Vector padding;
      hn::LoadInterleaved4(d, from + 4 * x, low, middle, high, padding);
      hn::StoreInterleaved3(reverse ? high : low, middle, reverse ? low : high, d, to + 3 * x);
    }
  }
  if constexpr (kFromBytes == 3) {
    scalarInterleaver().addPaddingByte(from + 3 * x, reverse, to + 4 * x, count - x);
  } else {
    scalarInterleaver().dropPaddingByte(from + 4 * x, reverse, to + 3 * x, count - x);
  }
}

}  // namespace

Interleaver routines() { return {merge, split, resizePixels<3>, resizePixels<4>}; }

}  // namespace rdv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv {

HWY_EXPORT(routines);

Interleaver simdInterleaver() { return HWY_DYNAMIC_DISPATCH(routines)(); }

}  // namespace rdv
#endif
