#pragma once

#include <gst/gst.h>

#include <mutex>
#include <optional>

#include "stream/frame_locator.h"

namespace rdv::gst {

// Says what to play after a seek, or at the start.
struct Plan {
  GstSegment segment{};  // in nanoseconds since the first frame
  guint32 seqnum = GST_SEQNUM_INVALID;
  int64_t firstFrame = 0;
  int64_t endFrame = INT64_MAX;  // the frame after the last
  bool followsOn = false;        // The seek did not flush, so its running time starts where the last segment's ended.
};

// Answers all questions about times and frame numbers for an input that can seek. Any thread may ask. An answer may
// need to read the times of one group of frames, and then throws if that read does.
class Timeline {
 public:
  // Borrows both. The index must have a key frame.
  Timeline(ByteSource& source, const Index& index);

  [[nodiscard]] const Index& index() const { return index_; }
  // Returns the first frame's timestamp, from which all other times count.
  [[nodiscard]] Nanoseconds origin() const { return origin_; }
  [[nodiscard]] Nanoseconds duration() const { return duration_; }

  // These two convert between the two units. The number of frames corresponds to the duration. A frame that is lost to
  // damage starts with the next key frame. A lost time has the last lost frame, so a seek to it meets the damage.
  int64_t frameAt(Nanoseconds time);
  Nanoseconds startOf(int64_t frame);

  // Returns nothing for a seek that is not supported.
  std::optional<Plan> plan(GstEvent* seek, const GstSegment& current);

 private:
  [[nodiscard]] Nanoseconds startOf(const KeyPoint& key) const;
  [[nodiscard]] int64_t frameOfKeyAfter(const KeyPoint& key) const;
  int64_t snapToKey(int64_t frame, Nanoseconds time, GstSeekFlags flags);

  const Index& index_;
  Nanoseconds origin_;
  Nanoseconds duration_ = 0;
  std::mutex mutex_;  // for the locator
  FrameLocator locator_;
};

}  // namespace rdv::gst
