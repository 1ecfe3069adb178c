#pragma once

#include <gst/base/gstflowcombiner.h>
#include <gst/gst.h>

#include <memory>

// Owns GStreamer's reference-counted objects, so that an exception leaks none.
namespace rdv::gst {

struct Unref {
  void operator()(GError* error) const { g_error_free(error); }
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstEvent* event) const { gst_event_unref(event); }
  void operator()(GstFlowCombiner* combiner) const { gst_flow_combiner_unref(combiner); }
  void operator()(GstObject* object) const { gst_object_unref(object); }
  void operator()(GstPad* pad) const { gst_object_unref(pad); }
  void operator()(GstQuery* query) const { gst_query_unref(query); }
  void operator()(GstTagList* tags) const { gst_tag_list_unref(tags); }
  void operator()(GstToc* toc) const { gst_toc_unref(toc); }
  void operator()(char* text) const { g_free(text); }
};

template <class Object>
using Owned = std::unique_ptr<Object, Unref>;

// Takes over the caller's reference.
template <class Object>
Owned<Object> own(Object* object) {
  return Owned<Object>(object);
}

}  // namespace rdv::gst
