#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/packet.h"
#include "core/picture/region.h"
#include "core/stream.h"

// Defines the frame that all stages pass to each other, and the Consumer interface through which they receive it.
namespace rdv {

// The regions in which a frame differs from the one before, or nothing if they are not known.
using Changes = std::optional<std::vector<Region>>;

// A picture that another library has decoded, in that library's own layout. Both functions work on the squares of
// core/picture/change_map.h, so that the parts of a screen which did not change are never converted.
class ForeignPicture {
 public:
  virtual ~ForeignPicture() = default;

  // Converts the pixels to our layout. If there are `regions`, it converts only those.
  virtual void packInto(const MutablePictureView& picture, std::span<const Region> regions) const = 0;
  // Compares the pixels with an earlier picture of the same source. Returns nothing if the formats differ.
  [[nodiscard]] virtual Changes findChanges(const ForeignPicture& before) const = 0;
};

// A frame on its way to an encoder or from a decoder.
struct Frame {
  int64_t number = 0;                             // its position in its input, counted from 0
  std::shared_ptr<const VideoDescription> video;  // It is the same object for as long as the description is the same.
  FrameTime time;
  Nanoseconds start = 0;             // since the input's first frame
  std::optional<int64_t> wallClock;  // in microseconds since 1970 UTC
  FrameExtras extras;
  // An edit paints over these regions. It is null if there are none, and the same object while they stay the same.
  std::shared_ptr<const std::vector<Region>> masks;

  // The pixels are borrowed. The view is empty if nobody needs them, or if `source` must convert them first.
  PictureView picture;
  std::shared_ptr<const ForeignPicture> source;  // If it is set, it keeps `picture` alive.
  bool repeat = false;                           // The pixels are known to be those of the frame given before.

  // These say how an .rdv file stores the frame.
  FrameKind kind = FrameKind::kKey;
  uint64_t digest = 0;
  size_t bytes = 0;

  // Returns `start` plus the frame's own duration.
  [[nodiscard]] Nanoseconds end() const;
};

// Describes frames that come straight from a screen or a program, at most one in each tick.
VideoDescription screenVideo(const PictureFormat& format, Rational tick);

// Receives the frames and track packets of a stream, in order. Both last until the call returns.
class Consumer {
 public:
  virtual ~Consumer() = default;
  virtual void take(const Frame& frame) = 0;
  virtual void take(const TrackPacket& packet) = 0;
};

}  // namespace rdv
