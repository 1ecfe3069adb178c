#include "media/pixels.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "media/pixel_map.h"

namespace rdv {

PixelLayout layoutOfPixelFormat(const std::string& name) { return PixelMap::of(av::pixelFormatNamed(name)).layout; }

// av_image_get_buffer_size would refuse the largest pictures.
uint64_t rawFrameBytes(const PictureFormat& format) {
  const AVPixelFormat pixelFormat = av::pixelFormatNamed(format.layout.name);
  std::array<int, kMaxPlanes> rowBytes{};
  av::check(av_image_fill_linesizes(rowBytes.data(), pixelFormat, format.width), "measure a frame");
  const std::array<ptrdiff_t, kMaxPlanes> strides{rowBytes[0], rowBytes[1], rowBytes[2], rowBytes[3]};
  std::array<size_t, kMaxPlanes> sizes{};
  av::check(av_image_fill_plane_sizes(sizes.data(), pixelFormat, format.height, strides.data()), "measure a frame");
  return sizes[0] + sizes[1] + sizes[2] + sizes[3];
}

}  // namespace rdv
