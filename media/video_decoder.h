#pragma once

#include <functional>
#include <string>
#include <vector>

#include "media/av.h"
#include "media/error_watch.h"

namespace rdv {

// Decodes one video stream. It reports damage to `errors` and carries on.
class VideoDecoder {
 public:
  static constexpr int kMaxThreads = 16;

  VideoDecoder(const AVStream& stream, int threads, av::ErrorWatch& errors, std::vector<std::string>& warnings);

  // A null packet ends the stream.
  void decode(const AVPacket* packet, const std::function<void(av::Owned<AVFrame>)>& take);
  [[nodiscard]] bool lossy() const;

 private:
  av::ErrorWatch* errors_;
  av::Owned<AVCodecContext> codec_;
  bool started_ = false;
  bool declaredLossless_ = false;
};

}  // namespace rdv
