#include "capture/gl/context.h"

#include <dlfcn.h>

#include "core/error.h"

namespace rdv::capture {

GlContext::GlContext() {
  const bool found = findIn("libEGL.so.1", "eglGetCurrentContext") || findIn("libGLX.so.0", "glXGetCurrentContext") ||
                     findIn("libGL.so.1", "glXGetCurrentContext");
  if (!found) throw Error(ErrorKind::kFailed, "no OpenGL context is current");
}

// Only libraries that are loaded already can have a context.
bool GlContext::findIn(const char* library, const char* function) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return false;
  library_.reset(handle, dlclose);
  current_ = reinterpret_cast<decltype(current_)>(dlsym(handle, function));
  context_ = current_ == nullptr ? nullptr : current_();
  return context_ != nullptr;
}

}  // namespace rdv::capture
