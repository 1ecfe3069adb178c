// The CUDA runtime can only select a device's primary context. A program may have a context of its own, so this calls
// the driver, which the runtime or the program has loaded if either has used CUDA.

#include "gpu/runtime/context_guard.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>

namespace rdv::gpu {
namespace {

// Asking dlopen for a library that is not loaded would search the disk at every call.
bool driverIsLoaded() {
  const auto isDriver = [](dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
    return std::strstr(library->dlpi_name, "libcuda.so") != nullptr ? 1 : 0;
  };
  return dl_iterate_phdr(isDriver, nullptr) != 0;
}

template <class Argument>
void callDriver(const char* name, Argument argument) {
  void* driver = driverIsLoaded() ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (driver == nullptr) return;
  if (void* function = dlsym(driver, name)) reinterpret_cast<int (*)(Argument)>(function)(argument);
  dlclose(driver);
}

// The call fails if the driver has not been started, and then no thread has a context.
void* currentContext() {
  void* context = nullptr;
  callDriver("cuCtxGetCurrent", &context);
  return context;
}

}  // namespace

ContextGuard::ContextGuard() noexcept : context_(currentContext()) {}

ContextGuard::~ContextGuard() {
  if (currentContext() != context_) callDriver("cuCtxSetCurrent", context_);
}

}  // namespace rdv::gpu
