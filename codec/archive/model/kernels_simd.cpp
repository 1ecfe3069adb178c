// The SIMD version of kernels.h.

#include "codec/archive/model/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/archive/model/kernels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rdv::archive::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

Kernels targetKernels() { return scalarKernels(); }

#else
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<int32_t, kKernelLanes>;
using Words = hn::RebindToUnsigned<Ints>;
using Shorts = hn::Repartition<int16_t, Ints>;

int32_t mix(const int32_t* inputs, int count, const WeightSets& sets) {
  const Ints d;
  auto sum = hn::Zero(d);
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(d))) {
    auto weight = hn::Zero(d);
    for (const int32_t* set : sets) weight = hn::Add(weight, hn::LoadU(d, set + i));
    sum = hn::Add(sum, hn::Mul(hn::LoadU(d, inputs + i), hn::ShiftRight<8>(weight)));
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

void train(const int32_t* inputs, int count, const WeightSets& sets, int32_t step) {
  const Ints d;
  const WeightSets targets = sets;
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(d))) {
    const auto change =
        hn::ShiftRight<14>(hn::Add(hn::Mul(hn::LoadU(d, inputs + i), hn::Set(d, step)), hn::Set(d, 8192)));
    for (int32_t* set : targets) hn::StoreU(hn::Add(hn::LoadU(d, set + i), change), d, set + i);
  }
}

void hashColumns(const uint32_t* words, ptrdiff_t stride, int count, uint32_t* columns, size_t columnStride) {
  const Words d;
  for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
    auto hash = hn::Zero(d);
    for (int column = 0, up = 1; column < kColumns; ++column) {
      for (; up <= kColumnHeights[column]; ++up) {
        hash = hn::Add(hash, hn::LoadU(d, words + x - up * stride));
        hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<15>(hash)), hn::Set(d, kColumnMultiplier));
      }
      hn::StoreU(hash, d, columns + column * columnStride + x);
    }
    auto edges = hn::Zero(d);
    for (int up = 1; up <= kEdgeRows; ++up) {
      const uint32_t* at = words + x - up * stride;
      const auto word = hn::LoadU(d, at);
      const auto left = hn::IfThenZeroElse(hn::Eq(word, hn::LoadU(d, at - 1)), hn::Set(d, 2));
      const auto above = hn::IfThenZeroElse(hn::Eq(word, hn::LoadU(d, at - stride)), hn::Set(d, 1));
      edges = hn::Or(hn::ShiftLeft<2>(edges), hn::Or(left, above));
    }
    hn::StoreU(edges, d, columns + kEdgeColumn * columnStride + x);
  }
}

hn::Vec<Ints> valuesOf(const Tap& tap, int x) {
  return hn::Sub(hn::LoadU(Ints(), tap.samples + x), hn::LoadU(Ints(), tap.origin + x));
}

void filter(std::span<const Tap> taps, const std::array<const int32_t*, 2>& weights, int x, int count, int32_t* sums) {
  const Ints d;
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(d))) {
    auto sum = hn::Zero(d);
    for (size_t t = 0; t < taps.size(); ++t) {
      const auto weight = hn::OddEven(hn::Set(d, weights[1][t]), hn::Set(d, weights[0][t]));
      sum = hn::Add(sum, hn::Mul(valuesOf(taps[t], x + i), weight));
    }
    hn::StoreU(sum, d, sums + i);
  }
}

void gatherFeatures(std::span<const Tap> taps, const int32_t* scales, int x, int count,
                    std::array<Features, 2>& features) {
  const Ints d;
  const hn::Rebind<int16_t, Ints> narrow;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  for (size_t t = 0; t < taps.size(); ++t) {
    const auto scaled = [&](int i) {
      if (i >= count) return hn::Zero(d);
      const auto product = hn::Mul(valuesOf(taps[t], x + i), hn::LoadU(d, scales + i));
      const auto value = hn::ShiftRight<8>(hn::Add(product, hn::Set(d, 128)));
      return hn::Clamp(value, hn::Set(d, -kMaxFeature), hn::Set(d, kMaxFeature));
    };
    for (int i = 0; i < 2 * kMaxLesson; i += 2 * lanes) {
      const auto low = scaled(i);
      const auto high = scaled(i + lanes);
      hn::StoreU(hn::DemoteTo(narrow, hn::ConcatEven(d, high, low)), narrow, &features[0][t][i / 2]);
      hn::StoreU(hn::DemoteTo(narrow, hn::ConcatOdd(d, high, low)), narrow, &features[1][t][i / 2]);
    }
  }
}

void addProducts(const Features& features, int rows, Covariance& sums) {
  const Ints d;
  const Shorts shorts;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j <= i; ++j) {
      auto first = hn::Zero(d);
      auto second = hn::Zero(d);
      for (size_t k = 0; k < kMaxLesson; k += hn::Lanes(shorts)) {
        first = hn::ReorderWidenMulAccumulate(d, hn::LoadU(shorts, &features[i][k]), hn::LoadU(shorts, &features[j][k]),
                                              first, second);
      }
      sums[i][j] += hn::GetLane(hn::SumOfLanes(d, hn::Add(first, second))) - (sums[i][j] >> 4);
    }
  }
}

}  // namespace

Kernels targetKernels() { return {mix, train, hashColumns, filter, gatherFeatures, addProducts}; }

#endif

}  // namespace rdv::archive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::archive {

HWY_EXPORT(targetKernels);

Kernels simdKernels() { return HWY_DYNAMIC_DISPATCH(targetKernels)(); }

}  // namespace rdv::archive
#endif
