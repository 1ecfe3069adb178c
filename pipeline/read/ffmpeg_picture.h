#pragma once

#include <utility>

#include "media/input/source.h"
#include "stream/frame.h"

// Lets the portable core use a frame that FFmpeg has decoded, without including FFmpeg. MediaInput wraps each frame so.
namespace rdv {

class FfmpegPicture final : public ForeignPicture {
 public:
  explicit FfmpegPicture(SourceFrame frame) : frame_(std::move(frame)) {}

  void packInto(const MutablePictureView& picture, std::span<const uint8_t> bands) const override {
    frame_.packInto(picture, bands);
  }
  bool findChanges(const ForeignPicture& before, std::span<uint8_t> bands) const override {
    return frame_.findChanges(dynamic_cast<const FfmpegPicture&>(before).frame_, bands);
  }

 private:
  SourceFrame frame_;
};

}  // namespace rdv
