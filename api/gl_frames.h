#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "api/recording.h"
#include "capture/gl/framebuffer_reader.h"

namespace rdv::api {

// Brings OpenGL framebuffers into a recording: at once on the encoder's GPU, or else by a read-back that is collected
// later.
class GlFrames {
 public:
  // Borrows the recording.
  explicit GlFrames(Recording& recording) : recording_(recording) {}

  void write(const rdv_frame& frame);
  // Without a timeout it waits until the frame has arrived.
  void collect(std::optional<std::chrono::nanoseconds> timeout = {});
  // Collects, and gives up the OpenGL objects.
  void release();

 private:
  capture::FramebufferReader& currentReader();

  Recording& recording_;
  std::vector<std::unique_ptr<capture::FramebufferReader>> readers_;  // one for each context
  bool onDevice_ = true;                                              // until that has failed
  capture::FramebufferReader* pendingIn_ = nullptr;                   // has the picture of `pending_`
  StreamItem pending_;
};

}  // namespace rdv::api
