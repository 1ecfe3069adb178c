#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/picture.h"
#include "media/pixel/pixel_formats.h"

// Pictures in the planes of one of FFmpeg's pixel formats, as other programs hold them.
namespace rdv {

class PlaneFormat {
 public:
  // Throws ErrorKind::kFailed for an unknown name or a size beyond the limits.
  PlaneFormat(const std::string& name, int width, int height);

  // In which such pictures are stored.
  [[nodiscard]] const PictureFormat& format() const { return format_; }
  [[nodiscard]] const std::vector<PlaneShape>& shapes() const { return shapes_; }
  // Whether its planes are those of a picture of that format, byte for byte.
  [[nodiscard]] bool liesAs(const PictureFormat& stored) const;

  // Changes `format()` if these planes have bits set for which it has no room.
  void widenFor(const PictureView& planes);
  void pack(const PictureView& planes, const MutablePictureView& picture) const;
  // Throws ErrorKind::kUsage unless this format holds the picture exactly.
  void unpack(const PictureFormat& stored, const PictureView& picture, const MutablePictureView& planes);

 private:
  struct State;
  std::shared_ptr<State> state_;
  PictureFormat format_;
  std::vector<PlaneShape> shapes_;
};

}  // namespace rdv
