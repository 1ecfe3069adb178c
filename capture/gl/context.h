#pragma once

#include <memory>

namespace rdv::capture {

// The context of EGL or GLX that was current on this thread when this was made. It keeps that library loaded.
class GlContext {
 public:
  // Throws ErrorKind::kFailed if there is none.
  GlContext();

  // On this thread.
  [[nodiscard]] bool isCurrent() const { return current_() == context_; }

 private:
  bool findIn(const char* library, const char* function);

  std::shared_ptr<void> library_;
  const void* (*current_)() = nullptr;
  const void* context_ = nullptr;
};

}  // namespace rdv::capture
