#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "media/pixel/pixel_map.h"
#include "media/tracks/track_converter.h"

// Decodes the packets of a further video stream, for an export that cannot copy them and for comparing.
namespace rdv {

class VideoTrackDecoder {
 public:
  // The picture lasts until the call returns. The time is in the track's time base.
  using Callback = std::function<void(const PictureFormat& format, const PictureView& picture, FrameTime time)>;

  // Throws ErrorKind::kFailed if this FFmpeg cannot decode the track.
  explicit VideoTrackDecoder(const Track& track);

  // Gives the pictures that are shown. A null packet ends the stream.
  void decode(const TrackPacket* packet, const Callback& callback);

 private:
  av::Owned<AVCodecContext> decoder_;
  PixelMap map_;
  PictureFormat format_;
  std::optional<Picture> picture_;
  int64_t nextPts_ = 0;
};

// Stores the pictures that are shown as FFV1. Returns null if the track cannot be decoded, or FFV1 cannot hold it.
std::unique_ptr<TrackConverter> makeVideoTrackRecoder(const Track& track);

}  // namespace rdv
