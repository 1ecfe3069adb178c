#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// The inner loops of the models, in a scalar and a SIMD version that give the same results. The hashes, the mixers
// and the filter wrap modulo 2^32, and the other sums cannot overflow.
namespace rdv::archive {

// Lengths are multiples of this, or else the arrays have room up to the next multiple.
inline constexpr int kKernelLanes = 16;

// A mixer's weights are the sum of this many sets.
inline constexpr int kWeightSets = 4;
using WeightSets = std::array<int32_t*, kWeightSets>;

// The heights of the columns that are hashed above each word, in rows.
inline constexpr std::array kColumnHeights{2, 3, 6, 10, 16};
inline constexpr int kColumns = kColumnHeights.size();
// The edges of this many rows above each word are gathered too.
inline constexpr int kEdgeRows = 6;
inline constexpr int kEdgeColumn = kColumns;
inline constexpr uint32_t kColumnMultiplier = 0x2C1B3C6D;

// One input of a photo's predictor. Its value at x is samples[x] - origin[x].
struct Tap {
  const int32_t* samples;
  const int32_t* origin;
};
inline constexpr int kMaxTaps = 31;
inline constexpr int kTapWeightBits = 12;
// A predictor learns from at most this many samples at once, which are every other one of a row.
inline constexpr int kMaxLesson = 64;
inline constexpr int kMaxFeature = 1023;
// Row i holds the values of tap i. The row after the taps holds the samples that they should predict.
using Features = std::array<std::array<int16_t, kMaxLesson>, kMaxTaps + 1>;
using Covariance = std::array<std::array<int32_t, kMaxTaps + 1>, kMaxTaps + 1>;

struct Kernels {
  // Returns the sum of input * (weight >> 8).
  int32_t (*mix)(const int32_t* inputs, int count, const WeightSets& sets);
  // Adds (input * step + 8192) >> 14 to the weights of each set.
  void (*train)(const int32_t* inputs, int count, const WeightSets& sets, int32_t step);
  // Hashes the columns above `count` words of a row. `columns` gets a row of results for each height, and then one of
  // edges, which have two bits for each row: whether the word differs from its left and from its upper neighbour.
  void (*hashColumns)(const uint32_t* words, ptrdiff_t stride, int count, uint32_t* columns, size_t columnStride);
  // Gives the weighted sum of the taps at `count` places from x. Even and odd places have weights of their own.
  void (*filter)(std::span<const Tap> taps, const std::array<const int32_t*, 2>& weights, int x, int count,
                 int32_t* sums);
  // Gives the taps' values times `scales` at `count` places from x, as the features of the even and the odd places.
  // The scales are in 256ths, and must be 0 from `count` to 2 * kMaxLesson.
  void (*gatherFeatures)(std::span<const Tap> taps, const int32_t* scales, int x, int count,
                         std::array<Features, 2>& features);
  // Lets a sixteenth of each sum decay and adds the products of the first `rows` features, on and below the diagonal.
  void (*addProducts)(const Features& features, int rows, Covariance& sums);
};

Kernels scalarKernels();
Kernels simdKernels();

}  // namespace rdv::archive
