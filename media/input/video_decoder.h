#pragma once

#include <functional>

#include "media/ffmpeg/av.h"
#include "media/ffmpeg/error_watch.h"

namespace rdv {

// Whether a stream of WebM has its alpha channel beside each packet, and whether this FFmpeg cannot decode that.
bool hasSeparateAlpha(const AVStream& stream);
bool losesAlpha(const AVStream& stream);

// Decodes one video stream. It reports damage to `errors` and carries on.
class VideoDecoder {
 public:
  static constexpr int kMaxThreads = 16;

  VideoDecoder(const AVStream& stream, int threads, av::ErrorWatch& errors);

  // A null packet ends the stream.
  void decode(const AVPacket* packet, const std::function<void(av::Owned<AVFrame>)>& take);
  [[nodiscard]] bool lossy() const;

 private:
  av::ErrorWatch* errors_;
  av::Owned<AVCodecContext> codec_;
};

}  // namespace rdv
