#pragma once

#include "api/arguments.h"
#include "api/gl_frames.h"
#include "api/recording.h"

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

 private:
  Recording recording_;
  Planes planes_;
  GlFrames gl_{recording_};
};

}  // namespace rdv::api
