#include "bindings/gstreamer/failures.h"

#include <string>

#include "bindings/gstreamer/owned.h"
#include "core/error_handling.h"
#include "platform/text.h"

namespace rdv::gst {
namespace {

// The text may quote the file, and programs print it on terminals.
Owned<GError> makeError(GstStreamError code, std::string_view text) {
  return own(g_error_new_literal(GST_STREAM_ERROR, code, printable(text).c_str()));
}

// decodebin drops the errors of an element that it is still plugging in, and the pipeline would then wait for ever. It
// recognises them by their source, so ours come from the sink pad.
void postError(GstElement* element, GstStreamError code, std::string_view text) {
  const auto pad = own(gst_element_get_static_pad(element, "sink"));
  gst_element_post_message(element, gst_message_new_error(GST_OBJECT(pad.get()), makeError(code, text).get(), nullptr));
}

}  // namespace

void postWarning(GstElement* element, GstStreamError code, std::string_view text) {
  gst_element_post_message(element, gst_message_new_warning(GST_OBJECT(element), makeError(code, text).get(), nullptr));
}

void postFlowError(GstElement* element, GstFlowReturn flow) {
  postError(element, GST_STREAM_ERROR_FAILED, std::string("streaming stopped: ") + gst_flow_get_name(flow));
}

void postError(GstElement* element, const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  const bool badData = ours != nullptr && isBadData(*ours);
  postError(element, badData ? GST_STREAM_ERROR_DECODE : GST_STREAM_ERROR_FAILED, error.what());
}

}  // namespace rdv::gst
