#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/picture/picture.h"
#include "media/pixel/pixel_formats.h"

// Converts between stored pictures and the planes that a caller of librdv passes in or wants filled, which are arranged
// as in one of FFmpeg's pixel formats. It hides the pixel map and the repacker, so api/ needs none of FFmpeg's headers.
namespace rdv {

class PlaneFormat {
 public:
  // Throws ErrorKind::kFailed for an unknown name or a size beyond the limits.
  PlaneFormat(const std::string& name, int width, int height);

  // Returns the format in which `pack` stores the caller's planes.
  [[nodiscard]] const PictureFormat& format() const { return format_; }
  // Returns the sizes of the caller's planes.
  [[nodiscard]] const std::vector<PlaneShape>& shapes() const { return shapes_; }
  // Returns whether the caller's planes are, byte for byte, those of a stored picture, so that copying them is enough.
  [[nodiscard]] bool hasSamePlanesAs(const PictureFormat& stored) const;

  // Switches `format()` to the wide layout if these planes have spare bits set that the present layout would drop.
  void widenFor(const PictureView& planes);
  void pack(const PictureView& planes, const MutablePictureView& picture) const;
  // Repacks the picture if it is stored in another pixel format. Throws ErrorKind::kUsage if that cannot be exact.
  void unpack(const PictureFormat& stored, const PictureView& picture, const MutablePictureView& planes) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
  PictureFormat format_;
  std::vector<PlaneShape> shapes_;
};

}  // namespace rdv
