#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/archive/model/kernels.h"

namespace rdv::archive {

// The weights of a linear predictor, fitted to recent samples by least squares. Each lesson updates the normal
// equations and makes two Gauss-Seidel sweeps over them, starting from the last weights.
class LeastSquares {
 public:
  // `prior` has a weight for each tap, in 16ths. The weights start there, and are pulled back to it where the samples
  // say little.
  explicit LeastSquares(std::span<const int8_t> prior);

  // A weight of 1 is 2^kTapWeightBits.
  [[nodiscard]] const int32_t* weights() const { return weights_.data(); }
  void learn(const Kernels& kernels, const Features& features);

 private:
  std::span<const int8_t> prior_;
  std::array<int32_t, kMaxTaps + 1> weights_{};
  Covariance sums_{};
};

}  // namespace rdv::archive
