#pragma once

#include <memory>

#include "media/av.h"
#include "media/pixel_map.h"
#include "media/source.h"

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
