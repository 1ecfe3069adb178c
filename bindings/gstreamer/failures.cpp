#include "bindings/gstreamer/failures.h"

#include <string>

#include "core/error_handling.h"
#include "platform/text.h"

namespace rdv::gst {
namespace {

// The text may quote the file, and programs print it on terminals.
void post(GstElement* element, GstMessageType type, GstStreamError code, std::string_view text) {
  gst_element_message_full(element, type, GST_STREAM_ERROR, code, g_strdup(printable(text).c_str()), nullptr,
                           "rdvdemux", "", 0);
}

}  // namespace

void postWarning(GstElement* element, GstStreamError code, std::string_view text) {
  post(element, GST_MESSAGE_WARNING, code, text);
}

void postFlowError(GstElement* element, GstFlowReturn flow) {
  post(element, GST_MESSAGE_ERROR, GST_STREAM_ERROR_FAILED,
       std::string("streaming stopped: ") + gst_flow_get_name(flow));
}

void postError(GstElement* element, const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  const bool badData = ours != nullptr && isBadData(*ours);
  post(element, GST_MESSAGE_ERROR, badData ? GST_STREAM_ERROR_DECODE : GST_STREAM_ERROR_FAILED, error.what());
}

}  // namespace rdv::gst
