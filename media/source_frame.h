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
};

// The shape of a decoded frame: `previous` itself, which may be null, if nothing has changed.
std::shared_ptr<const FrameShape> shapeOf(AVFormatContext& container, AVStream& stream, AVFrame& frame,
                                          const std::shared_ptr<const FrameShape>& previous);

}  // namespace rdv
