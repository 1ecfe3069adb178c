#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/rdv.h"
#include "media/pixel/plane_format.h"

namespace rdv::api {

// Checks the planes of a caller's frames, and moves them between host and device memory.
class CallerPlanes {
 public:
  // Returns the frame's format, which is looked up again only when the size or the pixel format changes.
  PlaneFormat& formatOf(const rdv_frame& frame);
  // Throws ErrorKind::kUsage if a plane is missing or a stride is too short.
  MutablePictureView viewOf(const rdv_frame& frame);

  // These two work on frames of the format that `formatOf` or `viewOf` saw last.
  //
  // Returns host memory for a frame on its way from or to a device.
  MutablePictureView staging();
  // Copies between any two kinds of memory.
  void copy(const PictureView& from, const MutablePictureView& to) const;

 private:
  std::string name_;
  std::optional<PlaneFormat> format_;
  std::vector<uint8_t> staging_;
};

}  // namespace rdv::api
