#pragma once

#include <memory>
#include <string>

#include "core/stream.h"

namespace rdv {

// The text of FFmpeg's framemd5 muxer.
class FrameMd5 {
 public:
  FrameMd5();
  FrameMd5(FrameMd5&&) noexcept;
  FrameMd5& operator=(FrameMd5&&) noexcept;
  ~FrameMd5();

  // The frame's line with its newline, after the header if it is the first. `repeat` promises the same pixels as in
  // the call before, which saves hashing them.
  std::string line(const VideoDescription& video, const PictureView& picture, FrameTime time, bool repeat = false);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
