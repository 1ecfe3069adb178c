#include "media/pixel/plane_format.h"

#include <fmt/format.h>

#include "core/error.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/repack.h"

namespace rdv {

struct PlaneFormat::State {
  PixelMap map;
};

PlaneFormat::PlaneFormat(const std::string& name, int width, int height)
    : state_(std::make_shared<State>(State{PixelMap::of(av::pixelFormatNamed(name))})),
      format_{width, height, state_->map.layout} {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide) {
    throw Error(ErrorKind::kFailed, fmt::format("a picture of {}x{} is outside the limit of 1 to {} pixels a side",
                                                width, height, kMaxSide));
  }
  shapes_ = rawPlaneShapes(format_);
}

bool PlaneFormat::hasSamePlanesAs(const PictureFormat& stored) const {
  if (stored.layout.planes != format_.layout.planes || stored.planes() != std::ssize(shapes_)) return false;
  // The view is never read. It is aligned, so that only the pixel format decides the answer.
  alignas(uint32_t) const uint8_t byte = 0;
  return viewAsPicture(state_->map, {{&byte, &byte, &byte, &byte}, {4, 4, 4, 4}}).has_value();
}

void PlaneFormat::widenFor(const PictureView& planes) {
  if (fitsLayout(state_->map, format_, planes)) return;
  state_->map = PixelMap::of(state_->map.format, true);
  format_.layout = state_->map.layout;
}

void PlaneFormat::pack(const PictureView& planes, const MutablePictureView& picture) const {
  rdv::pack(state_->map, format_, planes, picture);
}

void PlaneFormat::unpack(const PictureFormat& stored, const PictureView& picture,
                         const MutablePictureView& planes) const {
  if (!bestRepacking(stored.layout, {&state_->map.format, 1})) {
    throw Error(ErrorKind::kUsage,
                fmt::format("{} cannot hold {} pixels exactly", format_.layout.name, stored.layout.name));
  }
  Repacker(stored, state_->map.format, true).convertUnchecked(picture, planes);
}

}  // namespace rdv
