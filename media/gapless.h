#pragma once

#include <functional>

#include "media/av.h"

namespace rdv {

// Keeps PCM in step in a container that has no times for it, such as AVI: silence fills what its timestamps skip, and
// samples that they repeat, or put before 0, are cut.
class Gapless {
 public:
  static bool suits(const AVCodecParameters& audio);

  // Borrows the stream.
  explicit Gapless(const AVStream& stream) : stream_(&stream) {}
  // The packet's times are in the stream's time base.
  void pass(AVPacket& packet, const std::function<void(AVPacket&)>& take);

 private:
  const AVStream* stream_;
  int64_t samples_ = 0;
};

}  // namespace rdv
