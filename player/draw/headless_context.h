// An OpenGL 3.3 context that needs no window and no display, made on one of EGL's devices. The headless output and the
// tests of drawing use it.
#pragma once

#include <memory>

#include "gpu/codecs.h"

namespace rdv::player {

// The context is current on the constructing thread while this lives.
class HeadlessContext {
 public:
  // Prefers the CUDA device that is asked for, then any NVIDIA GPU, then any other GPU, and last a software renderer.
  // Throws ErrorKind::kFailed if none works.
  explicit HeadlessContext(DeviceRequest request);

 private:
  std::shared_ptr<void> context_;  // an EGLContext, whose deleter also closes its display
};

}  // namespace rdv::player
