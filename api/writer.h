#pragma once

#include "api/arguments.h"
#include "api/caller_planes.h"
#include "api/gl_frames.h"
#include "embed/plane_copier.h"
#include "embed/recording.h"
#include "platform/threads/fork.h"

// Implements the rdv_writer calls, once rdv.cpp has checked their pointers.
namespace rdv::api {

// Copies the caller's frames from host memory, device memory or OpenGL into a Recording.
class Writer {
 public:
  Writer(const std::string& path, const char* options) : recording_(path, parseWriterOptions(options)) {}
  Writer(int descriptor, const char* options) : recording_(descriptor, parseWriterOptions(options)) {}

  // Each of these first collects a pending OpenGL frame, so that the frames stay in order.
  void write(const rdv_frame& frame);
  void repeat(const rdv_frame& frame);
  void finish();

  [[nodiscard]] GlFrames& gl() { return gl_; }
  [[nodiscard]] const std::string& device() const { return recording_.deviceText(); }
  [[nodiscard]] const std::string& gpuFallbackCause() const { return recording_.gpuFallbackCause(); }
  [[nodiscard]] bool isInThisProcess() const { return generation_ == forkGeneration(); }
  Runtime runtime() { return recording_.runtime(); }

 private:
  embed::Recording recording_;
  uint32_t generation_ = forkGeneration();
  CallerPlanes planes_;
  embed::StagingPlanes staging_;
  GlFrames gl_{recording_};
};

}  // namespace rdv::api
