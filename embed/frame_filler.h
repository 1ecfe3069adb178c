#pragma once

#include <optional>

#include "embed/destination.h"
#include "embed/plane_copier.h"
#include "stream/batch_decoder.h"
#include "stream/rgb/incremental_converter.h"

namespace rdv::embed {

// Returns whether a destination in device memory can be filled from a picture there. Otherwise the CPU must convert it.
bool canFillOnDevice(const Destination& destination, const VideoDescription& video);

// Copies or converts decoded pictures into a caller's planes, in host or device memory.
class FrameFiller {
 public:
  // Takes the frame that the decoder is delivering.
  void fill(Destination& destination, const Frame& decoded, const BatchDecoder& decoder);

 private:
  void fillHostPlanes(const Destination& destination, const MutablePictureView& planes, const Frame& decoded,
                      const BatchDecoder& decoder);

  StagingPlanes staging_;
  std::optional<IncrementalRgbConverter> rgbConverter_;
};

}  // namespace rdv::embed
