#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/stream.h"
#include "media/ffmpeg/av.h"
#include "media/pixel/repack.h"

// Drives FFmpeg's video encoders for Sink and for further video tracks. The benchmark opens its FFmpeg codecs here too.
namespace rdv {

// Names one of FFmpeg's encoders, with the pixel format of its input and its options.
struct VideoCoding {
  std::string encoder;
  AVPixelFormat pixelFormat = AV_PIX_FMT_NONE;
  Tags options;
};

// `threads` of 0 means one for each core. Throws ErrorKind::kFailed, naming the encoder, if this FFmpeg lacks it.
av::Owned<AVCodecContext> openEncoder(const VideoCoding& coding, const VideoDescription& video, int threads,
                                      bool globalHeader);

// Returns the pixel formats that the encoder accepts, or none if this FFmpeg lacks it.
std::vector<AVPixelFormat> encoderFormats(const std::string& encoder);

// Returns whether FFV1's slices, which its level 3 and its threads need, are safe for such pictures. Slices silently
// lose pixels of tiny pictures, and the last chroma row or column of a subsampled picture of odd size.
bool ffv1CanSlice(const PictureFormat& format);

class PngEncoder;

// Repacks rdv's pictures into an encoder's pixel format and encodes them. Call `load` and then `encode` for each
// picture. The timestamp of a packet is the number of its frame.
class VideoEncoder {
 public:
  using OnPacket = std::function<void(AVPacket&)>;

  VideoEncoder(const VideoCoding& coding, const VideoDescription& video, int threads, bool globalHeader);
  ~VideoEncoder();

  void describe(AVCodecParameters& parameters) const;
  // Sets the format of the pictures that follow. It must repack into the same pixel format as the first.
  void setInput(const PictureFormat& format);
  // The picture must stay valid until the next `encode` returns, since it may not have been copied.
  void load(const PictureView& picture, FieldOrder fields, const SideData& sideData);
  void encode(const OnPacket& onPacket);
  // Takes the place of both calls for a frame that equals the one before, with its field order and side data. Where
  // each packet stands alone, the last one is used again. An encoder that predicts from earlier frames gets the frame.
  void repeat(const OnPacket& onPacket);
  void finish(const OnPacket& onPacket);
  // Returns whether repacking has dropped padding bits that varied, such as the fourth byte of bgr0.
  [[nodiscard]] bool lostSpareBits() const { return repacker_.lostSpareBits(); }

 private:
  [[nodiscard]] bool isRaw() const { return codec_->codec_id == AV_CODEC_ID_RAWVIDEO; }
  // Returns whether each frame gives its packet at once, and that packet depends on no other.
  [[nodiscard]] bool packetsStandAlone() const;

  void borrowPlanes(const PictureView& planes);
  void copyPlanes(const PictureView& picture);

  av::Owned<AVCodecContext> codec_;
  int height_;  // the true height; `codec_` may state less, to save FFV1's memory
  Repacker repacker_;
  int frameBytes_ = 0;  // the size of one frame's buffer
  av::Owned<AVBufferPool> pool_;
  av::Owned<AVFrame> frame_ = av::own(av_frame_alloc());
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  av::Owned<AVPacket> lastPacket_;   // is set if a repeat can use it again
  std::unique_ptr<PngEncoder> png_;  // If it is set, `codec_` only describes the stream.
  int64_t frames_ = 0;
};

}  // namespace rdv
