#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/packet.h"
#include "core/stream.h"
#include "media/input/source.h"

namespace rdv {

// A frame on its way through a job.
struct Frame {
  int64_t number = 0;                             // in its input
  std::shared_ptr<const VideoDescription> video;  // one object for as long as it does not change
  FrameTime time;
  Nanoseconds start = 0;             // since the input's first frame
  std::optional<int64_t> wallClock;  // in microseconds since 1970 UTC
  FrameExtras extras;

  PictureView picture;                // borrowed; empty where the job needs no pixels, or `source` must pack them
  std::optional<SourceFrame> source;  // from FFmpeg; keeps `picture` alive
  bool repeat = false;                // known to have the pixels of the frame that was given before

  // As stored in an .rdv file.
  FrameKind kind = FrameKind::kKey;
  uint64_t digest = 0;
  size_t bytes = 0;

  // By the frame's own duration.
  [[nodiscard]] Nanoseconds end() const;
};

// Of frames that come straight from a program, at most one in each tick.
VideoDescription screenVideo(const PictureFormat& format, Rational tick);

class Consumer {
 public:
  virtual ~Consumer() = default;

  virtual void take(const Frame& frame) = 0;
  virtual void take(const TrackPacket& packet) = 0;
};

}  // namespace rdv
