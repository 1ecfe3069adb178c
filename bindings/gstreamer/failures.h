#pragma once

#include <gst/gst.h>

#include <exception>
#include <string_view>

// Turns failures into messages on the bus. No exception may leave a function that GStreamer calls.
namespace rdv::gst {

// This is thrown when data cannot flow, which is routine at a seek or a shutdown. It is no rdv::Error, so the core does
// not take it for damage.
struct FlowStopped : std::exception {
  explicit FlowStopped(GstFlowReturn reason) : flow(reason) {}

  [[nodiscard]] const char* what() const noexcept override { return gst_flow_get_name(flow); }

  GstFlowReturn flow;
};

void postWarning(GstElement* element, GstStreamError code, std::string_view text);
void postFlowError(GstElement* element, GstFlowReturn flow);
void postError(GstElement* element, const std::exception& error);

}  // namespace rdv::gst
