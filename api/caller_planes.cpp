#include "api/caller_planes.h"

#include <cstdlib>
#include <utility>

#include "api/arguments.h"

namespace rdv::api {

PlaneFormat& CallerPlanes::formatOf(const rdv_frame& frame) {
  require(frame.pix_fmt != nullptr, "the frame has no pixel format");
  if (format_ && name_ == frame.pix_fmt && format_->format().width == frame.width &&
      format_->format().height == frame.height)
    return *format_;
  try {
    name_ = frame.pix_fmt;
    return format_.emplace(name_, frame.width, frame.height);
  } catch (const Error& error) {
    throw Error(ErrorKind::kUsage, error.cause());
  }
}

MutablePictureView CallerPlanes::viewOf(const rdv_frame& frame) {
  const std::vector<PlaneShape>& shapes = formatOf(frame).shapes();
  MutablePictureView view;
  for (size_t plane = 0; plane < shapes.size(); ++plane) {
    const ptrdiff_t stride =
        shapes[plane].rows == 1 ? static_cast<ptrdiff_t>(shapes[plane].rowBytes) : frame.strides[plane];
    require(frame.planes[plane] != nullptr, "a plane of the frame is missing");
    require(stride > 0 || (frame.flags & RDV_ON_DEVICE) == 0, "a stride in device memory must be positive");
    require(std::cmp_greater_equal(std::abs(stride), shapes[plane].rowBytes), "a stride is shorter than its row");
    view.data[plane] = static_cast<uint8_t*>(frame.planes[plane]);
    view.stride[plane] = stride;
  }
  return view;
}

}  // namespace rdv::api
