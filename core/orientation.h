#pragma once

#include "core/stream.h"

namespace rdv {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

// One of the eight ways to rotate and mirror a picture. Its own axes are mirrored first, and then transposed.
struct Orientation {
  bool mirrorX = false;
  bool mirrorY = false;
  bool transposed = false;

  // Returns the orientation that is nearest to the video's display matrix.
  static Orientation of(const VideoDescription& video);
};

// Returns the picture's size in its own pixels, after rotation.
Size rotatedSize(const VideoDescription& video);
// Returns that size with one side stretched, never shrunk, to give the pixel aspect.
Size naturalSize(const VideoDescription& video);

}  // namespace rdv
