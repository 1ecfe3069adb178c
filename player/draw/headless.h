#pragma once

#include <memory>

#include "gpu/codecs.h"

namespace rdv::player {

// An OpenGL 3.3 context without a window or a display, which is current on this thread while it lives.
class HeadlessContext {
 public:
  // Takes the CUDA device that is asked for, or else the best that there is. Throws ErrorKind::kFailed.
  explicit HeadlessContext(DeviceRequest request);

 private:
  std::shared_ptr<void> context_;
};

}  // namespace rdv::player
