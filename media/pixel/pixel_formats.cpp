#include "media/pixel/pixel_formats.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "media/pixel/pixel_map.h"

namespace rdv {

PixelLayout layoutOfPixelFormat(const std::string& name) { return PixelMap::of(av::pixelFormatNamed(name)).layout; }

// This does the work of av_image_get_buffer_size and av_image_fill_arrays, which would refuse the largest pictures.
std::vector<PlaneShape> rawPlaneShapes(const PictureFormat& format) {
  const AVPixelFormat pixelFormat = av::pixelFormatNamed(format.layout.name);
  const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(pixelFormat);
  std::array<int, kMaxPlanes> rowBytes{};
  av::check(av_image_fill_linesizes(rowBytes.data(), pixelFormat, format.width), "measure a frame");
  std::vector<PlaneShape> shapes;
  for (int plane = 0; plane < kMaxPlanes && rowBytes[plane] > 0; ++plane) {
    const int rows = plane == 1 || plane == 2 ? AV_CEIL_RSHIFT(format.height, descriptor.log2_chroma_h) : format.height;
    shapes.push_back({static_cast<size_t>(rowBytes[plane]), static_cast<size_t>(rows)});
  }
  if ((descriptor.flags & AV_PIX_FMT_FLAG_PAL) != 0) shapes.push_back({AVPALETTE_SIZE, 1});
  return shapes;
}

uint64_t rawFrameBytes(const PictureFormat& format) {
  uint64_t bytes = 0;
  for (const PlaneShape& shape : rawPlaneShapes(format)) bytes += shape.rowBytes * shape.rows;
  return bytes;
}

MutablePictureView rawPlanes(const PictureFormat& format, uint8_t* block) {
  const std::vector<PlaneShape> shapes = rawPlaneShapes(format);
  MutablePictureView planes;
  for (size_t plane = 0; plane < shapes.size(); ++plane) {
    planes.data[plane] = block;
    planes.stride[plane] = static_cast<ptrdiff_t>(shapes[plane].rowBytes);
    block += shapes[plane].rowBytes * shapes[plane].rows;
  }
  return planes;
}

}  // namespace rdv
