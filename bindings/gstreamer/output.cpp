#include "bindings/gstreamer/output.h"

#include <utility>

#include "bindings/gstreamer/failures.h"

namespace rdv::gst {

Output::Output(Owned<GstPad> pad, GstFlowCombiner* flows) : pad_(std::move(pad)), flows_(flows) {
  gst_flow_combiner_add_pad(flows_, pad_.get());
}

void Output::start(const GstSegment& segment, guint32 seqnum) {
  segment_ = segment;
  seqnum_ = seqnum;
  discontinuous_ = true;
}

void Output::sendInSegment(GstEvent* event) {
  if (seqnum_ != GST_SEQNUM_INVALID) gst_event_set_seqnum(event, seqnum_);
  send(event);
}

void Output::sendSegment(const GstSegment& segment) {
  sendInSegment(gst_event_new_segment(&segment));
  for (Owned<GstEvent>& event : std::exchange(waiting_, {})) send(event.release());
}

void Output::push(Owned<GstBuffer> buffer) {
  if (std::exchange(discontinuous_, false)) GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
  const GstFlowReturn flow = gst_flow_combiner_update_pad_flow(flows_, pad(), gst_pad_push(pad(), buffer.release()));
  if (flow != GST_FLOW_OK) throw FlowStopped(flow);
}

}  // namespace rdv::gst
