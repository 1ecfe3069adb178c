#include "core/orientation.h"

#include <array>
#include <cmath>

namespace rdv {

Orientation Orientation::of(const VideoDescription& video) {
  if (!video.displayMatrix) return {};
  // A pixel at (x, y) shows at (a x + c y, b x + d y).
  const std::array<int32_t, 9>& matrix = *video.displayMatrix;
  const double a = matrix[0];
  const double b = matrix[1];
  const double c = matrix[3];
  const double d = matrix[4];
  const bool transposed = std::abs(b) + std::abs(c) > std::abs(a) + std::abs(d);
  return {(transposed ? b : a) < 0, (transposed ? c : d) < 0, transposed};
}

}  // namespace rdv
