#pragma once

#include "api/caller_planes.h"
#include "api/gl_frames.h"
#include "api/recording.h"
#include "platform/threads/fork.h"

namespace rdv::api {

// Does the work of the rdv_writer calls.
class Writer {
 public:
  Writer(const std::string& path, const char* options) : recording_(path, options) {}
  Writer(int descriptor, const char* options) : recording_(descriptor, options) {}

  // Each first collects an OpenGL frame that is on its way.
  void write(const rdv_frame& frame);
  void repeat(const rdv_frame& frame);
  void finish();

  [[nodiscard]] GlFrames& gl() { return gl_; }
  [[nodiscard]] const std::string& device() const { return recording_.deviceText(); }
  [[nodiscard]] const std::string& gpuFallbackCause() const { return recording_.gpuFallbackCause(); }
  [[nodiscard]] bool isInThisProcess() const { return generation_ == forkGeneration(); }
  Runtime runtime() { return recording_.runtime(); }

 private:
  Recording recording_;
  uint32_t generation_ = forkGeneration();
  CallerPlanes planes_;
  GlFrames gl_{recording_};
};

}  // namespace rdv::api
