// Reduces a decoded picture to a thumbnail.
#pragma once

#include <vector>

#include "core/orientation.h"
#include "core/picture/picture.h"

namespace rdv::player {

struct Thumbnail {
  Size size;
  std::vector<uint8_t> rgba;  // It is opaque, and turned as the window shows the picture.
};

// Returns the largest size within `box` that has the shape in which the video is shown.
Size fittedSize(const VideoDescription& video, Size box);
// Each pixel is the mean of those that it covers. The result is at most as large as `box` and as the picture.
Thumbnail makeThumbnail(const VideoDescription& video, const PictureView& picture, Size box);

}  // namespace rdv::player
