#pragma once

#include "core/stream.h"

namespace rdv {

// One of the eight ways to rotate and mirror a picture. Its own axes are mirrored first, and then transposed.
struct Orientation {
  bool mirrorX = false;
  bool mirrorY = false;
  bool transposed = false;

  // Returns the orientation that is nearest to the video's display matrix.
  static Orientation of(const VideoDescription& video);
};

}  // namespace rdv
