#pragma once

#include <utility>

#include "media/input/source.h"
#include "stream/frame.h"

// Lets the portable core use a frame that FFmpeg has decoded, without including FFmpeg. MediaInput wraps each frame so.
namespace rdv {

class FfmpegPicture final : public ForeignPicture {
 public:
  explicit FfmpegPicture(SourceFrame frame) : frame_(std::move(frame)) {}

  void packInto(const MutablePictureView& picture, std::span<const Region> regions) const override {
    frame_.packInto(picture, regions);
  }
  [[nodiscard]] Changes findChanges(const ForeignPicture& before) const override {
    return frame_.findChanges(dynamic_cast<const FfmpegPicture&>(before).frame_);
  }

 private:
  SourceFrame frame_;
};

}  // namespace rdv
