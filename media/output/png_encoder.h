#pragma once

#include <optional>
#include <vector>

#include "media/output/apng_framer.h"
#include "media/output/video_encoder.h"

// Compresses PNG images for VideoEncoder, several at a time on the runtime's threads. FFmpeg's own threads would keep
// the latest packets back until more pictures came, and its APNG encoder has none.
namespace rdv {

class PngEncoder {
 public:
  // With the encoder "apng", the packets are frames of an animation. `threads` of 0 means all of the runtime's.
  PngEncoder(const VideoCoding& coding, VideoDescription video, int threads);

  // Queues a reference to the frame, and gives the callback the packets that are ready, in order. A `repeat` is the
  // same as the frame before, and is not compressed again.
  void encode(const AVFrame& frame, bool repeat, const VideoEncoder::OnPacket& onPacket);
  // Gives the callback the packets of all queued frames.
  void flush(const VideoEncoder::OnPacket& onPacket);

 private:
  // Each queued frame has a slot, which keeps its FFmpeg encoder for the next batch.
  struct Slot {
    av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    av::Owned<AVFrame> before = av::own(av_frame_alloc());  // the frame before, if only the changes are stored
    av::Owned<AVPacket> image;
    Region region;  // the part of the frame that `image` shows
    av::Owned<AVCodecContext> codec;
  };

  struct Queued {
    int64_t pts = 0;
    std::optional<size_t> slot;  // is empty if the frame reuses the image before
  };

  void compress(Slot& slot) const;

  VideoCoding coding_;
  VideoDescription video_;
  size_t threads_;
  std::optional<ApngFramer> framer_;
  bool storesChanges_;  // whether an image shows only the rectangle that has changed
  std::vector<Slot> slots_;
  size_t usedSlots_ = 0;
  size_t queuedBytes_ = 0;
  std::vector<Queued> queued_;
  av::Owned<AVFrame> lastFrame_ = av::own(av_frame_alloc());
  bool lastWasRepeat_ = false;
  av::Owned<AVPacket> lastImage_;
  Region lastRegion_;
};

}  // namespace rdv
