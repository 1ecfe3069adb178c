#pragma once

#include <span>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/plane_shape.h"

namespace rdv::embed {

// Copies planes between any two kinds of memory, of which at least one must be a device's.
void copyPlanes(std::span<const PlaneShape> shapes, const PictureView& from, const MutablePictureView& to);

// Holds host memory for a frame on its way from or to a device.
class StagingPlanes {
 public:
  // The planes last until the next call.
  MutablePictureView layOut(std::span<const PlaneShape> shapes);

 private:
  std::vector<uint8_t> bytes_;
};

}  // namespace rdv::embed
