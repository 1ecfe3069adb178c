#include "embed/plane_copier.h"

#include "gpu/runtime/device.h"

namespace rdv::embed {

void copyPlanes(std::span<const PlaneShape> shapes, const PictureView& from, const MutablePictureView& to) {
  for (size_t plane = 0; plane < shapes.size(); ++plane) {
    const auto [rowBytes, rows] = shapes[plane];
    gpu::copyRows(to.data[plane], to.stride[plane], from.data[plane], from.stride[plane], rowBytes, rows);
  }
}

MutablePictureView StagingPlanes::layOut(std::span<const PlaneShape> shapes) {
  size_t total = 0;
  for (const auto [rowBytes, rows] : shapes) total += rowBytes * rows;
  bytes_.resize(total);
  MutablePictureView view;
  uint8_t* next = bytes_.data();
  for (size_t plane = 0; plane < shapes.size(); ++plane) {
    view.data[plane] = next;
    view.stride[plane] = static_cast<ptrdiff_t>(shapes[plane].rowBytes);
    next += shapes[plane].rowBytes * shapes[plane].rows;
  }
  return view;
}

}  // namespace rdv::embed
