#include "bindings/gstreamer/input.h"

#include <algorithm>

#include "bindings/gstreamer/failures.h"

namespace rdv::gst {

std::optional<uint64_t> queryFileSize(GstPad* sinkPad) {
  gint64 bytes = -1;
  if (!gst_pad_peer_query_duration(sinkPad, GST_FORMAT_BYTES, &bytes) || bytes <= 0) return std::nullopt;
  return bytes;
}

void PulledInput::open() {
  // decodebin holds this lock while it plugs the element in, and expects no new pad or data meanwhile.
  GST_PAD_STREAM_LOCK(pad_);
  GST_PAD_STREAM_UNLOCK(pad_);
  size_ = queryFileSize(pad_);
}

void PulledInput::setInterrupted(bool interrupted) {
  gst_pad_push_event(pad_, interrupted ? gst_event_new_flush_start() : gst_event_new_flush_stop(TRUE));
}

size_t PulledInput::read(uint64_t offset, std::span<uint8_t> into) {
  const auto wanted = static_cast<guint>(std::min<size_t>(into.size(), G_MAXINT));
  GstBuffer* buffer = nullptr;
  const GstFlowReturn flow = gst_pad_pull_range(pad_, offset, wanted, &buffer);
  if (flow == GST_FLOW_EOS) return 0;
  if (flow != GST_FLOW_OK) throw FlowStopped(flow);
  return gst_buffer_extract(own(buffer).get(), 0, into.data(), wanted);
}

}  // namespace rdv::gst
