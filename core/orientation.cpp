#include "core/orientation.h"

#include <algorithm>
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

Size rotatedSize(const VideoDescription& video) {
  const PictureFormat& format = video.format;
  return Orientation::of(video).transposed ? Size{format.height, format.width} : Size{format.width, format.height};
}

Size naturalSize(const VideoDescription& video) {
  const Rational aspect = video.pixelAspect;
  constexpr double kMaxStretch = 8;  // A pixel aspect is limited to this ratio.
  double wide = aspect.num > 0 && aspect.den > 0 ? std::clamp(toSeconds(1, aspect), 1 / kMaxStretch, kMaxStretch) : 1;
  if (Orientation::of(video).transposed) wide = 1 / wide;
  const Size size = rotatedSize(video);
  const auto stretched = [](int length, double by) {
    return static_cast<int>(std::lround(length * std::max(by, 1.0)));
  };
  return {stretched(size.width, wide), stretched(size.height, 1 / wide)};
}

}  // namespace rdv
