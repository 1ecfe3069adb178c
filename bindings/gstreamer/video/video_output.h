#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "bindings/gstreamer/output.h"
#include "bindings/gstreamer/video/buffer_maker.h"
#include "bindings/gstreamer/video/held_frames.h"

namespace rdv::gst {

// The pad of the pictures. It negotiates again when the description changes, and when downstream asks for that.
class VideoOutput final : public Output {
 public:
  VideoOutput(Owned<GstPad> pad, GstFlowCombiner* flows, const VideoDescription& video, const Tags& tags);

  void start(const GstSegment& segment, guint32 seqnum) override;
  // Sends a frame that shows from `start` to `end`, which lie within the segment.
  void push(const Frame& frame, std::span<const uint64_t> tileDigests, Nanoseconds start, Nanoseconds end);
  // Says that the last frame still shows. A sink needs that to pause while only sound is flowing.
  void hold(Nanoseconds start, Nanoseconds end);

  // Returns all formats that are on offer for the current description. Any thread may call this.
  [[nodiscard]] Owned<GstCaps> possibleCaps() const;
  [[nodiscard]] HeldFrames& heldFrames() { return held_; }

 private:
  void describe(const VideoDescription& video);
  // Returns false if downstream accepts no offer.
  bool negotiate();
  [[nodiscard]] GstEvent* makeTagEvent() const;

  Owned<GstTagList> tags_;
  VideoDescription video_;
  std::optional<Offer> offer_;
  std::optional<BufferMaker> maker_;
  HeldFrames held_;
  bool tagsOrientation_ = false;  // Some description was not upright, so all later ones must say how they are.
  mutable std::mutex mutex_;      // for `possibleCaps_`
  Owned<GstCaps> possibleCaps_;
};

}  // namespace rdv::gst
