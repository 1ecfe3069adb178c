#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "api/rdv.h"
#include "capture/gl/framebuffer_reader.h"
#include "embed/recording.h"

// Implements rdv_writer_write_gl, rdv_writer_collect_gl and rdv_writer_release_gl.
namespace rdv::api {

// Copies OpenGL framebuffers into a recording. If the context draws on the GPU that encodes, a frame is copied there at
// once. Otherwise an asynchronous read-back starts, and the frame stays pending until `collect`. At most one frame is
// pending.
class GlFrames {
 public:
  // Borrows the recording.
  explicit GlFrames(embed::Recording& recording) : recording_(recording) {}

  void write(const rdv_frame& frame);
  // Adds the pending frame to the recording, if its context is current and its pixels arrive within the timeout.
  // Without a timeout it waits for them.
  void collect(std::optional<std::chrono::nanoseconds> timeout = {});
  // Collects the pending frame, and frees the OpenGL objects.
  void release();

 private:
  capture::FramebufferReader& currentReader();

  embed::Recording& recording_;
  std::vector<std::unique_ptr<capture::FramebufferReader>> readers_;  // one for each context
  bool onDevice_ = true;                                              // false once a copy on the GPU has failed
  capture::FramebufferReader* pendingReader_ = nullptr;               // null unless a frame is pending
  StreamItem pending_;
};

}  // namespace rdv::api
