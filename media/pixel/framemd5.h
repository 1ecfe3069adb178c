#pragma once

#include <memory>
#include <string>

#include "core/stream.h"

// Writes the text of FFmpeg's framemd5 muxer, so that a user can compare an .rdv file with its source by means of
// FFmpeg alone. Each line has the MD5 of one raw frame in the source's pixel format.
namespace rdv {

class FrameMd5 {
 public:
  FrameMd5();
  FrameMd5(FrameMd5&&) noexcept;
  FrameMd5& operator=(FrameMd5&&) noexcept;
  ~FrameMd5();

  // Returns the frame's line with its newline. The first call puts the header before it. With `repeat`, the caller
  // promises the same pixels as in the call before, which saves hashing them.
  std::string line(const VideoDescription& video, const PictureView& picture, FrameTime time, bool repeat = false);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
