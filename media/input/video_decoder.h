// Decodes the packets of a video stream with libavcodec, for Source and for the search for the bad image of a sequence.

#pragma once

#include <functional>

#include "media/ffmpeg/av.h"
#include "media/ffmpeg/error_watch.h"

namespace rdv {

// Returns whether this is a VP8 or VP9 stream with an alpha channel, which WebM stores beside each packet.
bool hasSeparateAlpha(const AVStream& stream);
// Returns whether the stream has such an alpha channel and this FFmpeg cannot decode it.
bool losesAlpha(const AVStream& stream);

// The decoder reports damage to `errors` and carries on.
class VideoDecoder {
 public:
  static constexpr int kMaxThreads = 16;

  VideoDecoder(const AVStream& stream, int threads, av::ErrorWatch& errors);

  // Calls `onFrame` for each frame that becomes ready. A null packet ends the stream and drains the decoder.
  void decode(const AVPacket* packet, const std::function<void(av::Owned<AVFrame>)>& onFrame);
  // Returns true only if the stream cannot be lossless. The profile is known once a frame has been decoded.
  [[nodiscard]] bool lossy() const;

 private:
  av::ErrorWatch* errors_;
  av::Owned<AVCodecContext> codec_;
};

}  // namespace rdv
