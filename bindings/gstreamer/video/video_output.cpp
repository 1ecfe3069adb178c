#include "bindings/gstreamer/video/video_output.h"

#include <utility>

#include "bindings/gstreamer/failures.h"
#include "bindings/gstreamer/tags.h"

namespace rdv::gst {

VideoOutput::VideoOutput(Owned<GstPad> pad, GstFlowCombiner* flows, const VideoDescription& video, const Tags& tags)
    : Output(std::move(pad), flows), tags_(toTagList(tags)) {
  gst_tag_list_add(tags_.get(), GST_TAG_MERGE_REPLACE, GST_TAG_VIDEO_CODEC, "rdv", nullptr);
  describe(video);
  negotiate();
  sendAfterSegment(makeTagEvent());
}

void VideoOutput::describe(const VideoDescription& video) {
  auto caps = own(gst_caps_new_empty());
  for (const Offer& offer : offersFor(video)) gst_caps_append(caps.get(), toCaps(video, offer).release());
  video_ = video;
  offer_.reset();
  tagsOrientation_ = tagsOrientation_ || video.displayMatrix.has_value();
  const std::scoped_lock lock(mutex_);
  possibleCaps_ = std::move(caps);
}

Owned<GstCaps> VideoOutput::possibleCaps() const {
  const std::scoped_lock lock(mutex_);
  return own(gst_caps_ref(possibleCaps_.get()));
}

GstEvent* VideoOutput::makeTagEvent() const {
  GstTagList* tags = gst_tag_list_copy(tags_.get());
  if (tagsOrientation_) {
    gst_tag_list_add(tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, orientationTag(video_), nullptr);
  }
  return gst_event_new_tag(tags);
}

bool VideoOutput::negotiate() {
  if (!gst_pad_check_reconfigure(pad()) && offer_) return true;
  const std::optional<Offer> offer = chooseOffer(video_, own(gst_pad_peer_query_caps(pad(), nullptr)).get());
  if (!offer) {
    gst_pad_mark_reconfigure(pad());
    return false;
  }
  if (offer != offer_) {
    maker_.emplace(video_, *offer);
    offer_ = offer;
  }
  // A flush may have kept the last caps event from the pad.
  const auto caps = toCaps(video_, *offer);
  const auto current = own(gst_pad_get_current_caps(pad()));
  if (!current || !gst_caps_is_equal(current.get(), caps.get())) send(gst_event_new_caps(caps.get()));
  return true;
}

void VideoOutput::start(const GstSegment& segment, guint32 seqnum) {
  Output::start(segment, seqnum);
  gst_pad_mark_reconfigure(pad());
  negotiate();
  sendSegment(segment);
}

void VideoOutput::push(const Frame& frame, std::span<const uint64_t> tileDigests, Nanoseconds start, Nanoseconds end) {
  const bool turns = frame.video->displayMatrix != video_.displayMatrix;
  if (*frame.video != video_) describe(*frame.video);
  if (!negotiate()) throw FlowStopped(GST_PAD_IS_FLUSHING(pad()) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED);
  if (turns) send(makeTagEvent());
  Owned<GstBuffer> buffer = maker_->make(frame, tileDigests);
  buffer->pts = start;
  buffer->duration = end - start;
  buffer->offset = frame.number;
  buffer->offset_end = frame.number + 1;
  held_.track(buffer.get(), frame.number);
  Output::push(std::move(buffer));
}

void VideoOutput::hold(Nanoseconds start, Nanoseconds end) { send(gst_event_new_gap(start, end - start)); }

}  // namespace rdv::gst
