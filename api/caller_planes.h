#pragma once

#include <optional>
#include <string>

#include "api/rdv.h"
#include "media/pixel/plane_format.h"

namespace rdv::api {

// Checks the planes of a caller's frames.
class CallerPlanes {
 public:
  // Returns the frame's format, which is looked up again only when the size or the pixel format changes.
  PlaneFormat& formatOf(const rdv_frame& frame);
  // Throws ErrorKind::kUsage if a plane is missing or a stride is too short.
  MutablePictureView viewOf(const rdv_frame& frame);

 private:
  std::string name_;
  std::optional<PlaneFormat> format_;
};

}  // namespace rdv::api
