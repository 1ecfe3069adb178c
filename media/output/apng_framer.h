#pragma once

#include <cstdint>

#include "core/picture/region.h"
#include "media/ffmpeg/av.h"

// Turns PNG images into the packets that FFmpeg's APNG muxer takes. A packet is a frame control chunk (fcTL) and the
// image's compressed data. The muxer adds the signature, the number of frames and their durations.
namespace rdv {

class ApngFramer {
 public:
  // Returns a frame that replaces `region` of the picture with the image. The first one must cover the whole picture,
  // and its headers become those of the file.
  av::Owned<AVPacket> next(const AVPacket& image, Region region);

 private:
  uint32_t sequence_ = 0;  // numbers all fcTL and fdAT chunks
};

}  // namespace rdv
