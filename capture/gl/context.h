// Identifies an OpenGL context without linking to EGL or GLX. FramebufferReader uses it to tell whether its context is
// current.
#pragma once

#include <memory>

namespace rdv::capture {

// Stands for the context that was current on the constructing thread, and keeps its library loaded.
class GlContext {
 public:
  // Throws ErrorKind::kFailed if no context is current.
  GlContext();

  // Returns whether the context is current on the calling thread.
  [[nodiscard]] bool isCurrent() const { return getCurrentContext_() == context_; }

 private:
  bool findIn(const char* library, const char* function);

  std::shared_ptr<void> library_;  // a handle from dlopen
  const void* (*getCurrentContext_)() = nullptr;
  const void* context_ = nullptr;
};

}  // namespace rdv::capture
