#pragma once

#include <functional>
#include <variant>
#include <vector>

#include "core/picture/plane_shape.h"
#include "core/picture/rgb_rule.h"
#include "core/picture/samples.h"
#include "gpu/device_request.h"
#include "stream/frame.h"

namespace rdv::embed {

// Says where and in what form a caller wants one frame.
struct Destination {
  // The planes get the bytes of the stored planes.
  struct AsStored {};
  // Each plane gets the samples of one channel, as 8-bit or 16-bit integers.
  using Channels = std::vector<SampleChannel>;
  // The caller fills planes in host memory from the stored picture. Several threads may call it at once.
  using Repack =
      std::function<void(const PictureFormat& stored, const PictureView& picture, const MutablePictureView& planes)>;

  std::variant<AsStored, RgbLayout, Channels, Repack> form;
  MutablePictureView planes;
  std::vector<PlaneShape> shapes;  // one for each plane
  CudaIndex device;                // whose memory holds the planes

  Frame filled;  // Once the planes are filled, this describes their frame. It has no picture, and `start` is not set.
};

// Returns the bytes that one sample of the channel takes in a destination.
inline int sampleBytesOf(const SampleChannel& channel) { return channel.bits <= 8 ? 1 : 2; }

// Returns the shape of the plane that takes this channel of such a picture.
inline PlaneShape planeShapeOf(const PictureFormat& format, const SampleChannel& channel) {
  return {static_cast<size_t>(divideUp(format.width, 1 << channel.shiftX) * sampleBytesOf(channel)),
          static_cast<size_t>(divideUp(format.height, 1 << channel.shiftY))};
}

}  // namespace rdv::embed
