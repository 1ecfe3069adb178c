#pragma once

#include <optional>
#include <span>

#include "api/caller_planes.h"
#include "stream/batch_decoder.h"
#include "stream/rgb/incremental_converter.h"

namespace rdv::api {

// Copies or converts decoded pictures into a caller's planes, in host or device memory.
class FrameFiller {
 public:
  // Throws ErrorKind::kUsage unless the frame has that size and valid planes.
  void check(const rdv_frame& frame, const PictureFormat& stored);

  // Returns whether a frame in device memory can be filled from a picture there. Otherwise the CPU must repack it.
  bool canFillOnDevice(const rdv_frame& frame, const VideoDescription& video);

  // Takes the frame that the decoder is delivering, and also sets the times and flags.
  void fill(rdv_frame& frame, const Frame& decoded, const BatchDecoder& decoder);

 private:
  bool isPlainCopy(const rdv_frame& frame, const PictureFormat& stored);
  void fillHostPlanes(const rdv_frame& frame, const MutablePictureView& planes, const Frame& decoded,
                      const BatchDecoder& decoder);

  CallerPlanes planes_;
  std::optional<IncrementalRgbConverter> rgbConverter_;
};

}  // namespace rdv::api
