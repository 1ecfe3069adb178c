#pragma once

#include "bindings/gstreamer/owned.h"
#include "core/stream.h"

// Translates a recording's tags and chapters into GStreamer's.
namespace rdv::gst {

// A tag that GStreamer has no name for becomes an extended comment, as "name=value".
Owned<GstTagList> toTagList(const Tags& tags);

// Returns null if no chapter ends after `origin`, which is the first frame's timestamp.
Owned<GstToc> toToc(const std::vector<Chapter>& chapters, Nanoseconds origin);

}  // namespace rdv::gst
