#include "bench/transfers/test_picture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "core/runtime/parallel.h"
#include "media/pixel/pixel_formats.h"

namespace rdv::bench {

TestPicture makeSmoothPicture(int width, int height) {
  constexpr int kColours = 3;
  constexpr int kPixelBytes = 4;
  constexpr uint32_t kNoiseLevels = 7;
  const PictureFormat format{width, height, layoutOfPixelFormat("bgr0")};
  TestPicture image{format, Picture(format)};
  parallelFor(height, [&](size_t y) {
    std::mt19937 noise(y);
    uint8_t* row = image.picture.mutableView().row(0, static_cast<int>(y));
    for (int x = 0; x < width; ++x) {
      for (int colour = 0; colour < kColours; ++colour) {
        // Each colour has its own arbitrary wavelength and slant. With the noise, the values stay between 25 and 231.
        const double wave = std::sin(x / (150.0 + 60 * colour) + static_cast<double>(y) / (330.0 - 70 * colour));
        row[x * kPixelBytes + colour] = static_cast<uint8_t>(std::lround(125 + 100 * wave) + noise() % kNoiseLevels);
      }
    }
  });
  return image;
}

TestPicture makeTiledPicture(const PictureFormat& format, const PictureView& source, int width, int height, int top) {
  const PictureFormat window{width, height, format.layout};
  TestPicture image{window, Picture(window)};
  for (int plane = 0; plane < window.planes(); ++plane) {
    const size_t rowBytes = window.rowBytes(plane);
    const size_t sourceBytes = format.rowBytes(plane);
    for (int y = 0; y < window.planeHeight(plane); ++y) {
      const uint8_t* from =
          source.row(plane, ((top >> format.layout.planes[plane].shiftY) + y) % format.planeHeight(plane));
      uint8_t* to = image.picture.mutableView().row(plane, y);
      for (size_t at = 0; at < rowBytes; at += sourceBytes)
        std::memcpy(to + at, from, std::min(sourceBytes, rowBytes - at));
    }
  }
  return image;
}

}  // namespace rdv::bench
