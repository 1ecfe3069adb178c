#pragma once

#include <memory>

#include "media/ffmpeg/av.h"
#include "media/input/source_frame.h"
#include "media/pixel/pixel_map.h"

namespace rdv {

// Shared by all frames until the description changes.
struct FrameShape {
  VideoDescription description;
  PixelMap map;
};

struct SourceFrame::State {
  av::Owned<AVFrame> frame;
  std::shared_ptr<const FrameShape> shape;
  FrameTime time;
  std::shared_ptr<const SideData> sideData;
};

}  // namespace rdv
