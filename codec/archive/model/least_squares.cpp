#include "codec/archive/model/least_squares.h"

#include <algorithm>

namespace rdv::archive {
namespace {

constexpr int kPriorStep = 1 << (kTapWeightBits - 4);
constexpr int64_t kMaxWeight = 8 << kTapWeightBits;
constexpr int64_t kPull = 8192;  // how strongly the prior counts, in the units of the sums
constexpr int kSweeps = 2;

}  // namespace

LeastSquares::LeastSquares(std::span<const int8_t> prior) : prior_(prior) {
  for (size_t i = 0; i < prior.size(); ++i) weights_[i] = prior[i] * kPriorStep;
}

void LeastSquares::learn(const Kernels& kernels, const Features& features) {
  const auto taps = static_cast<int>(prior_.size());
  kernels.addProducts(features, taps + 1, sums_);
  for (int turn = 0; turn < kSweeps * taps; ++turn) {
    const int i = turn < taps ? turn : turn - taps;
    int64_t rest = (int64_t{sums_[taps][i]} << kTapWeightBits) + kPull * (prior_[i] * kPriorStep - weights_[i]);
    for (int j = 0; j <= i; ++j) rest -= int64_t{sums_[i][j]} * weights_[j];
    for (int j = i + 1; j < taps; ++j) rest -= int64_t{sums_[j][i]} * weights_[j];
    weights_[i] = static_cast<int32_t>(std::clamp(weights_[i] + rest / (sums_[i][i] + kPull), -kMaxWeight, kMaxWeight));
  }
}

}  // namespace rdv::archive
