#include "media/ffmpeg/lazy_function.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/error.h"

namespace rdv {

void* loadFunction(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* function = handle == nullptr ? nullptr : dlsym(handle, name);
  if (function == nullptr) throw Error(ErrorKind::kFailed, fmt::format("cannot load {}: {}", library, dlerror()));
  return function;
}

}  // namespace rdv
