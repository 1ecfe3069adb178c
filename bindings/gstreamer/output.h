#pragma once

#include <gst/gst.h>

#include <vector>

#include "bindings/gstreamer/owned.h"

namespace rdv::gst {

// One source pad, with what the picture and the tracks have in common. Only the streaming thread calls it, except that
// any thread may use the pad.
class Output {
 public:
  // Takes over an active pad that has had its stream-start event. `flows` is shared by all outputs.
  Output(Owned<GstPad> pad, GstFlowCombiner* flows);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  [[nodiscard]] GstPad* pad() const { return pad_.get(); }

  // Starts a segment, whose times count from the first frame.
  virtual void start(const GstSegment& segment, guint32 seqnum);
  // Sends an event that belongs to the current segment, such as its end.
  void sendInSegment(GstEvent* event);
  // Sends tags and the like, after the next segment event.
  void sendAfterSegment(GstEvent* event) { waiting_.emplace_back(event); }

 protected:
  void send(GstEvent* event) { gst_pad_push_event(pad_.get(), event); }
  // Throws FlowStopped if streaming must stop, which it need not if only this pad is unlinked or at its end.
  void push(Owned<GstBuffer> buffer);
  void sendSegment(const GstSegment& segment);

  GstSegment segment_{};

 private:
  Owned<GstPad> pad_;
  GstFlowCombiner* flows_;
  std::vector<Owned<GstEvent>> waiting_;
  guint32 seqnum_ = GST_SEQNUM_INVALID;
  bool discontinuous_ = true;
};

}  // namespace rdv::gst
