#pragma once

#include "bindings/gstreamer/playback.h"

namespace rdv::gst {

// Answers a query at one of the playback's pads, in time or, at the video pad, also in frames. Returns false if there
// is no answer. `segment` is the one that is being played.
bool answerQuery(const Playback& playback, const GstSegment& segment, GstPad* pad, GstQuery* query);

}  // namespace rdv::gst
