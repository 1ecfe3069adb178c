#include "capture/gl/context.h"

#include <dlfcn.h>

#include "core/error.h"

namespace rdv::capture {

GlContext::GlContext() {
  const bool found = findIn("libEGL.so.1", "eglGetCurrentContext") || findIn("libGLX.so.0", "glXGetCurrentContext") ||
                     findIn("libGL.so.1", "glXGetCurrentContext");
  if (!found) throw Error(ErrorKind::kFailed, "no OpenGL context is current");
}

// Returns whether that library has a current context. It loads nothing, since only a loaded library can have one.
bool GlContext::findIn(const char* library, const char* function) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return false;
  library_.reset(handle, dlclose);
  getCurrentContext_ = reinterpret_cast<decltype(getCurrentContext_)>(dlsym(handle, function));
  context_ = getCurrentContext_ == nullptr ? nullptr : getCurrentContext_();
  return context_ != nullptr;
}

}  // namespace rdv::capture
