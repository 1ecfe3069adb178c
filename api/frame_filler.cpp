#include "api/frame_filler.h"

#include <fmt/core.h>

#include "api/arguments.h"
#include "gpu/rgb/convert.h"
#include "stream/rgb_converter.h"

namespace rdv::api {
namespace {

// Returns the frame's layout if an RGB converter is to fill it. That is so if the caller has allowed a conversion, and
// also if the converter gives the same bytes as unpacking, since it is quicker.
std::optional<RgbLayout> converterLayout(const rdv_frame& frame, const PictureFormat& stored) {
  const std::optional<RgbLayout> layout = findRgbLayout(frame.pix_fmt);
  const bool converts = layout && ((frame.flags & RDV_CONVERT) != 0 || onlyReordersSamples(stored.layout, *layout));
  return converts ? layout : std::nullopt;
}

std::optional<RgbRule> deviceRule(const rdv_frame& frame, const VideoDescription& video) {
  const std::optional<RgbLayout> layout = converterLayout(frame, video.format);
  return layout ? RgbRule::find(video, *layout) : std::nullopt;
}

}  // namespace

void FrameFiller::check(const rdv_frame& frame, const PictureFormat& stored) {
  if (frame.width != stored.width || frame.height != stored.height) {
    throw Error(ErrorKind::kUsage, fmt::format("the size is not that of the frame: {}x{} was given for {}x{}",
                                               frame.width, frame.height, stored.width, stored.height));
  }
  planes_.viewOf(frame);
}

bool FrameFiller::isPlainCopy(const rdv_frame& frame, const PictureFormat& stored) {
  const bool asksForRgb = (frame.flags & RDV_CONVERT) != 0 && findRgbLayout(frame.pix_fmt);
  return !asksForRgb && planes_.formatOf(frame).hasSamePlanesAs(stored);
}

bool FrameFiller::canFillOnDevice(const rdv_frame& frame, const VideoDescription& video) {
  return isPlainCopy(frame, video.format) || deviceRule(frame, video);
}

void FrameFiller::fill(rdv_frame& frame, const Frame& decoded, const BatchDecoder& decoder) {
  const MutablePictureView planes = planes_.viewOf(frame);
  const PictureFormat& stored = decoded.video->format;
  if ((frame.flags & RDV_ON_DEVICE) == 0) {
    fillHostPlanes(frame, planes, decoded, decoder);
  } else if (isPlainCopy(frame, stored)) {
    planes_.copy(decoded.picture, planes);
  } else if (decoder.options().delivery == Delivery::kDevice) {
    gpu::convertToRgb(deviceRule(frame, *decoded.video).value(), stored, decoded.picture, planes.data[0],
                      planes.stride[0]);
  } else {
    const MutablePictureView staging = planes_.staging();
    fillHostPlanes(frame, staging, decoded, decoder);
    planes_.copy(staging, planes);
  }
  frame.time = decoded.time.pts;
  frame.duration = decoded.time.duration;
  frame.flags =
      (frame.flags & (RDV_ON_DEVICE | RDV_CONVERT)) | RDV_TIMED | (decoded.kind == FrameKind::kKey ? RDV_KEY : 0);
}

void FrameFiller::fillHostPlanes(const rdv_frame& frame, const MutablePictureView& planes, const Frame& decoded,
                                 const BatchDecoder& decoder) {
  const RuntimeScope scope(decoder.options().runtime);
  const std::optional<RgbLayout> layout = converterLayout(frame, decoded.video->format);
  if (!layout) return planes_.formatOf(frame).unpack(decoded.video->format, decoded.picture, planes);
  if (!rgbConverter_ || !rgbConverter_->isFor(*decoded.video, *layout)) rgbConverter_.emplace(*decoded.video, *layout);
  rgbConverter_->convert(decoded.picture, decoder.tileDigests(), planes.data[0], planes.stride[0]);
}

}  // namespace rdv::api
