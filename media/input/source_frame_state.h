// What a SourceFrame holds. Source and FrameDescriber fill it in. It is apart from source_frame.h so that the users of
// that header need not see FFmpeg's.

#pragma once

#include <memory>

#include "media/ffmpeg/av.h"
#include "media/input/source_frame.h"
#include "media/pixel/pixel_map.h"

namespace rdv {

// Consecutive frames share one of these until the description changes, so comparing the pointers detects a change.
struct FrameFormat {
  VideoDescription description;
  PixelMap map;
};

struct SourceFrame::State {
  av::Owned<AVFrame> frame;
  std::shared_ptr<const FrameFormat> frameFormat;
  FrameTime time;
  std::shared_ptr<const SideData> sideData;
};

}  // namespace rdv
