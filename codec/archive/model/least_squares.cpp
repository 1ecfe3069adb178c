#include "codec/archive/model/least_squares.h"

#include <algorithm>

#include "codec/archive/knobs.h"

namespace rdv::archive {
namespace {

constexpr int kPriorStep = 1 << (kTapWeightBits - 4);
constexpr int64_t kMaxWeight = 8 << kTapWeightBits;

}  // namespace

LeastSquares::LeastSquares(std::span<const int8_t> prior) : prior_(prior) {
  for (size_t i = 0; i < prior.size(); ++i) weights_[i] = prior[i] * kPriorStep;
}

void LeastSquares::learn(const Kernels& kernels, const Features& features) {
  const auto taps = static_cast<int>(prior_.size());
  const int64_t kPull = K(PULL, 8192);
  kernels.addProducts(features, taps + 1, sums_);
  for (int sweep = 0; sweep < K(SWEEPS, 2); ++sweep)
  for (int i = 0; i < taps; ++i) {
    int64_t rest = (int64_t{sums_[taps][i]} << kTapWeightBits) + kPull * (prior_[i] * kPriorStep - weights_[i]);
    for (int j = 0; j <= i; ++j) rest -= int64_t{sums_[i][j]} * weights_[j];
    for (int j = i + 1; j < taps; ++j) rest -= int64_t{sums_[j][i]} * weights_[j];
    weights_[i] = static_cast<int32_t>(std::clamp(weights_[i] + rest / (sums_[i][i] + kPull), -kMaxWeight, kMaxWeight));
  }
}

}  // namespace rdv::archive
