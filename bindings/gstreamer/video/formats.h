#pragma once

#include <gst/video/video.h>

#include <optional>
#include <vector>

#include "bindings/gstreamer/owned.h"
#include "core/picture/rgb_rule.h"
#include "core/stream.h"

// Lists the raw formats in which a recording's pictures can be given to GStreamer, and describes them as caps.
namespace rdv::gst {

struct Offer {
  enum class Packing : uint8_t {
    kCopy,    // The stored planes are GStreamer's.
    kPlanar,  // Each channel moves to a plane of its own.
    kRgb,     // RgbConverter makes the pixels.
  };

  GstVideoFormat format = GST_VIDEO_FORMAT_UNKNOWN;
  Packing packing = Packing::kCopy;
  RgbLayout rgb;
  bool exact = true;  // It keeps every stored sample.

  bool operator==(const Offer&) const = default;
};

// Returns the offers, the best first. There is at least one.
std::vector<Offer> offersFor(const VideoDescription& video);

// Returns the offer that suits what downstream accepts, or nothing.
std::optional<Offer> chooseOffer(const VideoDescription& video, const GstCaps* accepted);

GstVideoInfo toVideoInfo(const VideoDescription& video, const Offer& offer);
Owned<GstCaps> toCaps(const VideoDescription& video, const Offer& offer);

// Returns the stored channel that a component of a GStreamer format holds.
Role roleOf(const GstVideoFormatInfo& format, unsigned component);

// Returns the value of the tag "image-orientation".
const char* orientationTag(const VideoDescription& video);

}  // namespace rdv::gst
