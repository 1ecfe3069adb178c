// The scalar version of kernels.h. Tests compare the SIMD version with it.

#include <algorithm>

#include "codec/archive/model/kernels.h"

namespace rdv::archive {
namespace {

int32_t wrappingProduct(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) * static_cast<uint32_t>(b));
}
int32_t wrappingSum(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
}

int32_t mix(const int32_t* inputs, int count, const WeightSets& sets) {
  int32_t sum = 0;
  for (int i = 0; i < count; ++i) {
    int32_t weight = 0;
    for (const int32_t* set : sets) weight = wrappingSum(weight, set[i]);
    sum = wrappingSum(sum, wrappingProduct(inputs[i], weight >> 8));
  }
  return sum;
}

void train(const int32_t* inputs, int count, const WeightSets& sets, int32_t step) {
  for (int i = 0; i < count; ++i) {
    const int32_t change = wrappingSum(wrappingProduct(inputs[i], step), 8192) >> 14;
    for (int32_t* set : sets) set[i] = wrappingSum(set[i], change);
  }
}

void hashColumns(const uint32_t* words, ptrdiff_t stride, int count, uint32_t* columns, size_t columnStride) {
  for (int x = 0; x < count; ++x) {
    uint32_t hash = 0;
    for (int column = 0, up = 1; column < kColumns; ++column) {
      for (; up <= kColumnHeights[column]; ++up) {
        hash += words[x - up * stride];
        hash = (hash ^ hash >> 15) * kColumnMultiplier;
      }
      columns[column * columnStride + x] = hash;
    }
    uint32_t edges = 0;
    for (int up = 1; up <= kEdgeRows; ++up) {
      const uint32_t* word = words + x - up * stride;
      edges = edges * 4 + (*word != word[-1] ? 2 : 0) + (*word != word[-stride] ? 1 : 0);
    }
    columns[kEdgeColumn * columnStride + x] = edges;
  }
}

void filter(std::span<const Tap> taps, const std::array<const int32_t*, 2>& weights, int x, int count, int32_t* sums) {
  for (int i = 0; i < count; ++i) {
    sums[i] = 0;
    for (size_t t = 0; t < taps.size(); ++t)
      sums[i] =
          wrappingSum(sums[i], wrappingProduct(taps[t].samples[x + i] - taps[t].origin[x + i], weights[i % 2][t]));
  }
}

void gatherFeatures(std::span<const Tap> taps, const int32_t* scales, int x, int count,
                    std::array<Features, 2>& features) {
  for (size_t t = 0; t < taps.size(); ++t) {
    for (int i = 0; i < 2 * kMaxLesson; ++i) {
      const int32_t value = i < count ? taps[t].samples[x + i] - taps[t].origin[x + i] : 0;
      features[i % 2][t][i / 2] =
          static_cast<int16_t>(std::clamp((value * scales[i] + 128) >> 8, -kMaxFeature, kMaxFeature));
    }
  }
}

void addProducts(const Features& features, int rows, Covariance& sums) {
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j <= i; ++j) {
      sums[i][j] -= sums[i][j] >> 4;
      for (int k = 0; k < kMaxLesson; ++k) sums[i][j] += features[i][k] * features[j][k];
    }
  }
}

}  // namespace

Kernels scalarKernels() { return {mix, train, hashColumns, filter, gatherFeatures, addProducts}; }

}  // namespace rdv::archive
