#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/stream.h"
#include "media/ffmpeg/av.h"
#include "media/pixel/repack.h"

namespace rdv {

struct VideoCoding {
  std::string encoder;
  AVPixelFormat pixelFormat = AV_PIX_FMT_NONE;
  Tags options;
};

// 0 threads is one for each core.
av::Owned<AVCodecContext> openEncoder(const VideoCoding& coding, const VideoDescription& video, int threads,
                                      bool globalHeader);

// None if this FFmpeg lacks the encoder.
std::vector<AVPixelFormat> encoderFormats(const std::string& encoder);

// Whether FFV1's slices, and so its level 3 and its threads, are safe for such pictures. They silently lose pixels of
// tiny ones, and the last chroma row or column of those that end inside a chroma sample.
bool ffv1CanSlice(const PictureFormat& format);

// One of FFmpeg's encoders, fed with our pictures. Packets have the frame's number as their timestamp.
class VideoEncoder {
 public:
  using OnPacket = std::function<void(AVPacket&)>;

  VideoEncoder(const VideoCoding& coding, const VideoDescription& video, int threads, bool globalHeader);

  void describe(AVCodecParameters& parameters) const;
  // Later pictures have this format, which repacks into the same one as the first.
  void setInput(const PictureFormat& format);
  // The picture must last until the next `encode` has coded it.
  void load(const PictureView& picture, FieldOrder fields, const SideData& sideData);
  void encode(const OnPacket& take);
  void finish(const OnPacket& take);
  [[nodiscard]] bool lostSpareBits() const { return repacker_.lostSpareBits(); }

 private:
  [[nodiscard]] bool raw() const { return codec_->codec_id == AV_CODEC_ID_RAWVIDEO; }

  void lend(const PictureView& planes);
  void copy(const PictureView& picture);

  av::Owned<AVCodecContext> codec_;
  int height_;  // the context may state less
  Repacker repacker_;
  int rawBytes_ = 0;
  av::Owned<AVBufferPool> pool_;
  av::Owned<AVFrame> frame_ = av::own(av_frame_alloc());
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  int64_t frames_ = 0;
};

}  // namespace rdv
