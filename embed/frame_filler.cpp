#include "embed/frame_filler.h"

#include <algorithm>

#include "core/picture/words.h"
#include "core/runtime/parallel.h"
#include "gpu/pixels/channels.h"
#include "gpu/pixels/rgb.h"

namespace rdv::embed {
namespace {

using Channels = Destination::Channels;

void splitChannels(const Destination& destination, const Frame& decoded, const MutablePictureView& planes) {
  const PictureFormat& format = decoded.video->format;
  const auto& channels = std::get<Channels>(destination.form);
  parallelForIfLarge(format.bytes(), channels.size(), [&](size_t plane) {
    const SampleChannel& channel = channels[plane];
    SampleReader reader(format, decoded.picture, channel, channel.bits, channel.shiftY);
    for (int y = 0; std::cmp_less(y, destination.shapes[plane].rows); ++y)
      storeWords(reader.row(y), WordSpacing::dense(sampleBytesOf(channel)), planes.row(static_cast<int>(plane), y));
  });
}

void convertOnDevice(const Destination& destination, const Frame& decoded) {
  const PictureFormat& format = decoded.video->format;
  const MutablePictureView& planes = destination.planes;
  if (const auto* layout = std::get_if<RgbLayout>(&destination.form)) {
    return gpu::convertToRgb(RgbRule::find(*decoded.video, *layout).value(), format, decoded.picture, planes.data[0],
                             planes.stride[0]);
  }
  const auto& channels = std::get<Channels>(destination.form);
  for (size_t plane = 0; plane < channels.size(); ++plane) {
    gpu::extractChannel(format, decoded.picture, channels[plane], sampleBytesOf(channels[plane]), planes.data[plane],
                        planes.stride[plane]);
  }
}

}  // namespace

bool canFillOnDevice(const Destination& destination, const VideoDescription& video) {
  if (const auto* layout = std::get_if<RgbLayout>(&destination.form)) return RgbRule::find(video, *layout).has_value();
  if (const auto* channels = std::get_if<Channels>(&destination.form))
    return std::ranges::all_of(*channels, gpu::canExtractChannel);
  return std::holds_alternative<Destination::AsStored>(destination.form);
}

void FrameFiller::fill(Destination& destination, const Frame& decoded, const BatchDecoder& decoder) {
  if (!destination.device) {
    fillHostPlanes(destination, destination.planes, decoded, decoder);
  } else if (std::holds_alternative<Destination::AsStored>(destination.form)) {
    copyPlanes(destination.shapes, decoded.picture, destination.planes);
  } else if (decoder.options().delivery == Delivery::kDevice) {
    convertOnDevice(destination, decoded);
  } else {
    const MutablePictureView staging = staging_.layOut(destination.shapes);
    fillHostPlanes(destination, staging, decoded, decoder);
    copyPlanes(destination.shapes, staging, destination.planes);
  }
  destination.filled = decoded;
  destination.filled.picture = {};
}

void FrameFiller::fillHostPlanes(const Destination& destination, const MutablePictureView& planes, const Frame& decoded,
                                 const BatchDecoder& decoder) {
  const RuntimeScope scope(decoder.options().runtime);
  const VideoDescription& video = *decoded.video;
  if (const auto* layout = std::get_if<RgbLayout>(&destination.form)) {
    if (!rgbConverter_ || !rgbConverter_->isFor(video, *layout)) rgbConverter_.emplace(video, *layout);
    rgbConverter_->convert(decoded.picture, decoder.tileDigests(), planes.data[0], planes.stride[0]);
  } else if (const auto* repack = std::get_if<Destination::Repack>(&destination.form)) {
    (*repack)(video.format, decoded.picture, planes);
  } else if (std::holds_alternative<Channels>(destination.form)) {
    splitChannels(destination, decoded, planes);
  } else {
    copyPixels(video.format, decoded.picture, planes);
  }
}

}  // namespace rdv::embed
