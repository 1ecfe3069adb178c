#include "media/pixel/canvas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "media/ffmpeg/av.h"

namespace rdv {
namespace {

// Returns how many pixels share a chroma sample in each direction.
Size chromaStep(const std::string& pixelFormat) {
  const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(av::pixelFormatNamed(pixelFormat));
  return {1 << descriptor.log2_chroma_w, 1 << descriptor.log2_chroma_h};
}

// An aspect that is not known counts as square.
double widthOfPixel(Rational aspect) { return av::isPositive(av::toAv(aspect)) ? toSeconds(1, aspect) : 1; }

Rational uprightAspect(const VideoDescription& video) {
  const bool inverts = Orientation::of(video).transposed && av::isPositive(av::toAv(video.pixelAspect));
  return inverts ? reciprocal(video.pixelAspect) : video.pixelAspect;
}

// Returns the size of the cropped and upright picture in pixels of that aspect. Only its stored rows are stretched.
Size unscaledSize(const VideoDescription& video, const CropEdges& crop, Rational aspect) {
  const Region kept = croppedRegion(video.format, crop);
  const bool transposed = Orientation::of(video).transposed;
  const double stretch = widthOfPixel(video.pixelAspect) * std::pow(widthOfPixel(aspect), transposed ? 1 : -1);
  const auto width = static_cast<int>(std::lround(std::clamp<double>(kept.width * stretch, 1, kMaxSide)));
  return transposed ? Size{kept.height, width} : Size{width, kept.height};
}

// Scales `side` as `from` is scaled to `to`, and rounds it to a positive multiple of `step`.
int scaledSide(int side, int from, int to, int step) {
  return step * static_cast<int>(std::max<int64_t>(av_rescale(side, to, int64_t{from} * step), 1));
}

// Returns the largest size of this shape that fits the box. A shape that misses the box's only by rounding fills it.
Size fitInto(Size shape, Size box, Size step) {
  const int width = scaledSide(shape.width, shape.height, box.height, step.width);
  const int height = scaledSide(shape.height, shape.width, box.width, step.height);
  if (width == box.width || height == box.height) return box;
  return {std::min(width, box.width), std::min(height, box.height)};
}

}  // namespace

Size withWholeChroma(Size size, const std::string& pixelFormat) {
  const Size step = chromaStep(pixelFormat);
  return {divideUp(size.width, step.width) * step.width, divideUp(size.height, step.height) * step.height};
}

void requireScalable(Size scale, const std::string& pixelFormat) {
  const Size whole = withWholeChroma(scale, pixelFormat);
  if (whole == scale) return;
  const bool width = whole.width != scale.width;
  throw Error(ErrorKind::kUsage, fmt::format("pictures in {} cannot have a {} of {}, only an even one such as {}",
                                             pixelFormat, width ? "width" : "height",
                                             width ? scale.width : scale.height, width ? whole.width : whole.height));
}

Canvas chooseCanvas(std::span<const VideoDescription> videos, const CropEdges& crop, const std::string& pixelFormat,
                    std::optional<Size> scale) {
  // A GIF cannot state a pixel aspect, and a size that the user gives is meant to be the one that shows.
  const Rational aspect = scale || pixelFormat == "pal8" ? Rational{1, 1} : uprightAspect(videos.front());
  Size bounds;
  for (const VideoDescription& video : videos) {
    const Size size = unscaledSize(video, crop, aspect);
    bounds = {std::max(bounds.width, size.width), std::max(bounds.height, size.height)};
  }
  if (!scale) return {pixelFormat, withWholeChroma(bounds, pixelFormat), aspect};
  const Size step = chromaStep(pixelFormat);
  Size size = *scale;
  if (size.width == 0) size.width = scaledSide(bounds.width, bounds.height, size.height, step.width);
  if (size.height == 0) size.height = scaledSide(bounds.height, bounds.width, size.width, step.height);
  if (std::max(size.width, size.height) > kMaxScaledSide) {
    throw Error(ErrorKind::kUsage, fmt::format("the scaled picture would be {}x{}, and the limit is {} pixels a side",
                                               size.width, size.height, kMaxScaledSide));
  }
  return {pixelFormat, size, aspect, true};
}

Region croppedRegion(const PictureFormat& format, const CropEdges& crop) {
  const auto [top, bottom, left, right] = crop;
  const int64_t columns = int64_t{format.width} - left - right;
  const int64_t rows = int64_t{format.height} - top - bottom;
  if (columns <= 0 || rows <= 0) return {0, 0, format.width, format.height};
  return {static_cast<int>(left), static_cast<int>(top), static_cast<int>(columns), static_cast<int>(rows)};
}

Region placeOnCanvas(const VideoDescription& video, const CropEdges& crop, const Canvas& canvas) {
  const Size step = chromaStep(canvas.pixelFormat);
  const Size box = canvas.size;
  Size size = unscaledSize(video, crop, canvas.pixelAspect);
  if (canvas.enlarges || size.width > box.width || size.height > box.height) size = fitInto(size, box, step);
  return {(box.width - size.width) / 2 / step.width * step.width,
          (box.height - size.height) / 2 / step.height * step.height, size.width, size.height};
}

}  // namespace rdv
