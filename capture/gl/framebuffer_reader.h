#pragma once

#include <chrono>
#include <memory>

#include "capture/gl/context.h"
#include "core/picture.h"
#include "gpu/gl/interop.h"

namespace rdv::capture {

// Reads the framebuffers of one context of OpenGL 3.2 or OpenGL ES 3, through a buffer object. The context is current
// in every call, and its state stays as it was. Failures are ErrorKind::kFailed.
class GlReader {
 public:
  GlReader();
  GlReader(const GlReader&) = delete;
  GlReader& operator=(const GlReader&) = delete;
  // If the context is not current, it leaves its objects to that context's end.
  ~GlReader();

  [[nodiscard]] bool isCurrent() const { return context_.isCurrent(); }
  // The CUDA device on which the context draws. Throws the reason if there is none.
  [[nodiscard]] static int cudaDevice();

  // Starts to copy the lower left of the read framebuffer or, with `window`, of the picture that is about to be
  // swapped. Returns its format. One of the two `take` functions must come before the next call.
  const PictureFormat& start(int width, int height, bool window, bool forDevice);
  [[nodiscard]] const PictureFormat& format() const { return format_; }
  // Whether the copy arrives within that time.
  [[nodiscard]] bool arrives(std::chrono::nanoseconds patience) const;
  void takeOnHost(const MutablePictureView& picture) const;
  // On the current CUDA device.
  void takeOnDevice(const MutablePictureView& picture);

 private:
  void dropFence();

  GlContext context_;
  bool embedded_;
  uint32_t buffer_ = 0;
  PictureFormat format_;
  uint32_t mask_ = 0;  // of the colours in a word
  void* fence_ = nullptr;
  std::unique_ptr<gpu::GlBuffer> shared_;
};

}  // namespace rdv::capture
