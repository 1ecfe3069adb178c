#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "media/pixel/pixel_map.h"
#include "media/tracks/track_converter.h"

// Handles a video stream other than the main one, which is stored as a track with its original packets. Verification
// decodes such a track to compare it, and an export encodes it again if it cannot copy the packets.
namespace rdv {

class VideoTrackDecoder {
 public:
  // The picture is valid until the callback returns. The time is in the track's time base.
  using Callback = std::function<void(const PictureFormat& format, const PictureView& picture, FrameTime time)>;

  // Throws ErrorKind::kFailed if this FFmpeg cannot decode the track.
  explicit VideoTrackDecoder(const Track& track);

  // Emits the pictures that are shown, but not those of discarded packets. A null packet ends the stream.
  void decode(const TrackPacket* packet, const Callback& callback);

 private:
  av::Owned<AVCodecContext> decoder_;
  PixelMap map_;
  PictureFormat format_;
  std::optional<Picture> picture_;
  int64_t nextPts_ = 0;  // is given to a picture that has no timestamp
};

// Returns a converter that encodes the pictures that are shown as FFV1. Returns null if the track cannot be decoded, or
// if FFV1 cannot hold its pixels.
std::unique_ptr<TrackConverter> makeVideoTrackRecoder(const Track& track);

}  // namespace rdv
