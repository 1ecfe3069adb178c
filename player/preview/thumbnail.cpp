#include "player/preview/thumbnail.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "stream/rgb_converter.h"

namespace rdv::player {

Size fittedSize(const VideoDescription& video, Size box) {
  const Size natural = naturalSize(video);
  const double scale =
      std::min(static_cast<double>(box.width) / natural.width, static_cast<double>(box.height) / natural.height);
  const auto scaled = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  return {scaled(natural.width), scaled(natural.height)};
}

Thumbnail makeThumbnail(const VideoDescription& video, const PictureView& picture, Size box) {
  const Orientation orientation = Orientation::of(video);
  const Size fitted = fittedSize(video, box);
  const Size rotated = rotatedSize(video);
  const Size size{std::min(fitted.width, rotated.width), std::min(fitted.height, rotated.height)};
  const int width = video.format.width;
  const int height = video.format.height;
  // Returns what a stored column or row adds to the index of its pixel in the thumbnail.
  const auto offset = [&](int place, int length, bool mirrored, bool runsDown) {
    const int bin = (mirrored ? length - 1 - place : place) * (runsDown ? size.height : size.width) / length;
    return runsDown ? bin * size.width : bin;
  };
  std::vector<int> columns(width);
  for (int x = 0; x < width; ++x) columns[x] = offset(x, width, orientation.mirrorX, orientation.transposed);

  // Each sum holds red, green, blue and the number of pixels.
  std::vector<std::array<uint64_t, 4>> sums(static_cast<size_t>(size.width) * size.height);
  const RgbConverter converter(video, {.pixelBytes = 4});
  std::vector<uint8_t> row(size_t{4} * width);
  for (int y = 0; y < height; ++y) {
    converter.convertRegion(picture, {0, y, width, 1}, row.data(), 0);
    const int rowOffset = offset(y, height, orientation.mirrorY, !orientation.transposed);
    for (size_t x = 0; x < columns.size(); ++x) {
      std::array<uint64_t, 4>& sum = sums[rowOffset + columns[x]];
      for (size_t channel = 0; channel < 3; ++channel) sum[channel] += row[4 * x + channel];
      ++sum[3];
    }
  }
  Thumbnail thumbnail{size};
  for (const std::array<uint64_t, 4>& sum : sums) {
    for (size_t channel = 0; channel < 3; ++channel)
      thumbnail.rgba.push_back(static_cast<uint8_t>(sum[channel] / sum[3]));
    thumbnail.rgba.push_back(UINT8_MAX);
  }
  return thumbnail;
}

}  // namespace rdv::player
