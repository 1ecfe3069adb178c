// Reads frames back from an application's OpenGL context, for librdv (api/gl_frames.h). glReadPixels copies into a
// pixel buffer object without blocking. The buffer is then either mapped on the host, once a fence has passed, or
// shared with CUDA so that the pixels stay on the GPU.
#pragma once

#include <chrono>
#include <memory>

#include "capture/gl/context.h"
#include "core/picture/picture.h"
#include "gpu/gl/interop.h"

namespace rdv::capture {

// Serves one context of OpenGL 3.2 or OpenGL ES 3. That context must be current in every call, and its state stays as
// it was. Failures throw ErrorKind::kFailed.
class FramebufferReader {
 public:
  FramebufferReader();
  FramebufferReader(const FramebufferReader&) = delete;
  FramebufferReader& operator=(const FramebufferReader&) = delete;
  // If the context is not current, the OpenGL objects are left to be freed with it.
  ~FramebufferReader();

  [[nodiscard]] bool isCurrent() const { return context_.isCurrent(); }
  // Returns the CUDA device on which the current context draws. Throws if there is none, with the reason.
  [[nodiscard]] static int cudaDevice();

  // Starts to copy the lower left of the read framebuffer or, with `window`, of the back buffer that is about to be
  // swapped. `forDevice` says that `takeOnDevice` is likely to follow. Returns the picture's format. One of the two
  // `take` functions must come before the next call.
  const PictureFormat& start(int width, int height, bool window, bool forDevice);
  [[nodiscard]] const PictureFormat& format() const { return format_; }
  // Waits for the copy, and returns whether it has finished before the timeout.
  [[nodiscard]] bool waitForCopy(std::chrono::nanoseconds timeout) const;
  // Both store the picture top row first, with its alpha bits cleared.
  void takeOnHost(const MutablePictureView& picture) const;
  // The picture must be in the memory of the current CUDA device.
  void takeOnDevice(const MutablePictureView& picture);

 private:
  void deleteFence();

  GlContext context_;
  bool isGles_;  // The context is OpenGL ES.
  uint32_t buffer_ = 0;
  PictureFormat format_;
  uint32_t colourMask_ = 0;  // the bits of a pixel that hold colour
  void* fence_ = nullptr;    // a GLsync
  std::unique_ptr<gpu::GlBuffer> cudaBuffer_;
};

}  // namespace rdv::capture
