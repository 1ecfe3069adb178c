// The entry points of gl-hook.so, which rdvrec preloads into a program with LD_PRELOAD. They interpose the functions of
// GLX and EGL that swap buffers, change the context, or destroy a context or a window. Each tells recorder.h and calls
// the real function.
//
// A program can find these functions in three ways, and all are covered: preloading wins over ordinary linking, and
// dlsym and the GetProcAddress functions are interposed too, so that they return the hooks. The hook links to no OpenGL
// library and includes none of their headers, so it declares the few types and constants that it needs.
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "capture/gl/hook/recorder.h"

#define RDV_HOOK extern "C" __attribute__((visibility("default")))

namespace {

using Handle = void*;            // a display, a context, or a surface of EGL
using Drawable = unsigned long;  // an X11 window or a GLX drawable
using Dlsym = void* (*)(void*, const char*);

constexpr std::array kLibraries{"libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libX11.so.6"};
constexpr int kGlxWidth = 0x801d;
constexpr int kGlxHeight = 0x801e;
constexpr int kEglHeight = 0x3056;
constexpr int kEglWidth = 0x3057;
constexpr int kEglDraw = 0x3059;
constexpr int kEglRead = 0x305a;

// Returns the C library's dlsym, which ours hides. dlvsym needs the symbol's version, which depends on the age of glibc
// and on the processor.
Dlsym realDlsym() {
  static constinit std::atomic<Dlsym> found = nullptr;
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) found = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return found;
}

// Returns the real function of that name from one of kLibraries, even if the program loaded it with RTLD_LOCAL.
void* realFunction(const char* name) {
  void* function = realDlsym()(RTLD_NEXT, name);
  for (const char* library : kLibraries) {
    void* handle = function == nullptr ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (handle == nullptr) continue;
    function = realDlsym()(handle, name);
    dlclose(handle);
  }
  return function;
}

// Also finds the extension functions of EGL, which its library need not export.
void* functionOrExtension(const char* name) {
  if (void* function = realFunction(name)) return function;
  const auto getAddress = reinterpret_cast<void* (*)(const char*)>(realFunction("eglGetProcAddress"));
  return getAddress == nullptr ? nullptr : getAddress(name);
}

// Returns a count that rises whenever a library is loaded or unloaded.
uint64_t libraryChanges() {
  uint64_t changes = 0;
  const auto readFirst = [](dl_phdr_info* info, size_t /*size*/, void* result) {
    *static_cast<uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(readFirst, &changes);
  return changes;
}

// Asking for a library that is not loaded searches the disk, so each result is cached until the set of libraries
// changes. Names are string constants, so the cache compares their addresses.
void* cachedFunction(const char* name) {
  struct CacheEntry {
    const char* name;
    uint64_t changes;
    void* function;
  };
  static constinit thread_local std::array<CacheEntry, 32> cache{};
  auto* entry = std::ranges::find_if(cache, [&](const CacheEntry& k) { return k.name == name || k.name == nullptr; });
  if (entry == cache.end()) return functionOrExtension(name);
  const uint64_t changes = libraryChanges();
  if (entry->function == nullptr || entry->changes != changes) *entry = {name, changes, functionOrExtension(name)};
  return entry->function;
}

// Calls the real function of that name. Returns zero if there is none.
template <class Result, class... Arguments>
Result callReal(const char* name, Arguments... arguments) {
  void* function = cachedFunction(name);
  return function == nullptr ? Result() : reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

// A context may read from another surface than it draws in, and the recording must show the one that is swapped. So
// this makes the context read from `drawn` while the recorder takes the frame.
template <class Surface>
void recordSwap(const char* makeCurrent, const char* getContext, Handle display, Surface drawn, Surface read, int width,
                int height) {
  void* const context = read == drawn ? nullptr : callReal<Handle>(getContext);
  if (context != nullptr && callReal<int>(makeCurrent, display, drawn, drawn, context) == 0) return;
  rdv::hook::beforeSwap(reinterpret_cast<uintptr_t>(drawn), width, height);
  if (context != nullptr) callReal<int>(makeCurrent, display, drawn, read, context);
}

template <class... More>
unsigned swapEgl(const char* name, Handle display, Handle surface, More... more) {
  if (rdv::hook::isActive() && surface != nullptr && surface == callReal<Handle>("eglGetCurrentSurface", kEglDraw)) {
    int width = 0;
    int height = 0;
    callReal<unsigned>("eglQuerySurface", display, surface, kEglWidth, &width);
    callReal<unsigned>("eglQuerySurface", display, surface, kEglHeight, &height);
    recordSwap("eglMakeCurrent", "eglGetCurrentContext", display, surface,
               callReal<Handle>("eglGetCurrentSurface", kEglRead), width, height);
  }
  const auto result = callReal<unsigned>(name, display, surface, more...);
  // After a failed swap the recorder is not called, because it would clear the error code that the program may ask for.
  if (result != 0) rdv::hook::afterSwap();
  return result;
}

template <class Result, class... Arguments>
Result changeContext(const char* name, const char* getCurrent, Handle context, Arguments... arguments) {
  if (rdv::hook::isActive() && context != callReal<Handle>(getCurrent)) rdv::hook::beforeContextChange();
  return callReal<Result>(name, arguments...);
}

template <class Result, class... Arguments>
Result destroyContext(const char* name, Arguments... arguments) {
  rdv::hook::beforeContextEnd();
  return callReal<Result>(name, arguments...);
}

// Returns our hook for the function of that name, or null if we do not interpose it.
void* hookNamed(const char* name);

// Implements a GetProcAddress function. It offers a hook only where the real function exists.
void* getAddress(const char* function, const char* name) {
  void* real = callReal<void*>(function, name);
  void* hook = real == nullptr ? nullptr : hookNamed(name);
  return hook != nullptr ? hook : real;
}

}  // namespace

RDV_HOOK void glXSwapBuffers(Handle display, Drawable drawable) {
  if (rdv::hook::isActive() && drawable != 0 && drawable == callReal<Drawable>("glXGetCurrentDrawable")) {
    unsigned width = 0;
    unsigned height = 0;
    callReal<void>("glXQueryDrawable", display, drawable, kGlxWidth, &width);
    callReal<void>("glXQueryDrawable", display, drawable, kGlxHeight, &height);
    recordSwap("glXMakeContextCurrent", "glXGetCurrentContext", display, drawable,
               callReal<Drawable>("glXGetCurrentReadDrawable"), static_cast<int>(width), static_cast<int>(height));
  }
  callReal<void>(__func__, display, drawable);
  rdv::hook::afterSwap();
}

RDV_HOOK unsigned eglSwapBuffers(Handle display, Handle surface) { return swapEgl(__func__, display, surface); }

RDV_HOOK unsigned eglSwapBuffersWithDamageKHR(Handle display, Handle surface, const int* rectangles, int count) {
  return swapEgl(__func__, display, surface, rectangles, count);
}

RDV_HOOK unsigned eglSwapBuffersWithDamageEXT(Handle display, Handle surface, const int* rectangles, int count) {
  return swapEgl(__func__, display, surface, rectangles, count);
}

RDV_HOOK int glXMakeCurrent(Handle display, Drawable drawable, Handle context) {
  return changeContext<int>(__func__, "glXGetCurrentContext", context, display, drawable, context);
}

RDV_HOOK int glXMakeContextCurrent(Handle display, Drawable draw, Drawable read, Handle context) {
  return changeContext<int>(__func__, "glXGetCurrentContext", context, display, draw, read, context);
}

RDV_HOOK unsigned eglMakeCurrent(Handle display, Handle draw, Handle read, Handle context) {
  return changeContext<unsigned>(__func__, "eglGetCurrentContext", context, display, draw, read, context);
}

RDV_HOOK void glXDestroyContext(Handle display, Handle context) { destroyContext<void>(__func__, display, context); }
RDV_HOOK unsigned eglDestroyContext(Handle display, Handle context) {
  return destroyContext<unsigned>(__func__, display, context);
}
RDV_HOOK unsigned eglTerminate(Handle display) { return destroyContext<unsigned>(__func__, display); }

RDV_HOOK int XDestroyWindow(Handle display, Drawable window) {  // NOLINT(readability-identifier-naming)
  rdv::hook::beforeSurfaceEnd(window);
  return callReal<int>(__func__, display, window);
}

RDV_HOOK void glXDestroyWindow(Handle display, Drawable window) {
  rdv::hook::beforeSurfaceEnd(window);
  callReal<void>(__func__, display, window);
}

RDV_HOOK unsigned eglDestroySurface(Handle display, Handle surface) {
  rdv::hook::beforeSurfaceEnd(reinterpret_cast<uintptr_t>(surface));
  return callReal<unsigned>(__func__, display, surface);
}

RDV_HOOK void* glXGetProcAddress(const char* name) { return getAddress(__func__, name); }
RDV_HOOK void* glXGetProcAddressARB(const char* name) { return getAddress(__func__, name); }
RDV_HOOK void* eglGetProcAddress(const char* name) { return getAddress(__func__, name); }

namespace {

void* hookNamed(const char* name) {
  if (name == nullptr || (name[0] != 'X' && std::strncmp(name, "glX", 3) != 0 && std::strncmp(name, "egl", 3) != 0))
    return nullptr;
#define RDV_OFFER(function) \
  if (std::strcmp(name, #function) == 0) return reinterpret_cast<void*>(function)
  RDV_OFFER(glXSwapBuffers);
  RDV_OFFER(eglSwapBuffers);
  RDV_OFFER(eglSwapBuffersWithDamageKHR);
  RDV_OFFER(eglSwapBuffersWithDamageEXT);
  RDV_OFFER(glXMakeCurrent);
  RDV_OFFER(glXMakeContextCurrent);
  RDV_OFFER(eglMakeCurrent);
  RDV_OFFER(glXDestroyContext);
  RDV_OFFER(eglDestroyContext);
  RDV_OFFER(eglTerminate);
  RDV_OFFER(XDestroyWindow);
  RDV_OFFER(glXDestroyWindow);
  RDV_OFFER(eglDestroySurface);
  RDV_OFFER(glXGetProcAddress);
  RDV_OFFER(glXGetProcAddressARB);
  RDV_OFFER(eglGetProcAddress);
  return nullptr;
}

// Returns the hook that dlsym should give, or null. Only functions of the system's libraries are replaced: browsers
// bring a libEGL.so of their own, which in turn calls the system's.
[[gnu::noinline]] void* hookFor(void* handle, const char* name) {
  void* hook = handle == RTLD_NEXT || handle == RTLD_DEFAULT ? nullptr : hookNamed(name);
  Dl_info origin{};
  if (hook == nullptr || dladdr(realDlsym()(handle, name), &origin) == 0) return nullptr;
  const auto same = [&](const char* library) {
    void* system = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    const bool found = system != nullptr && realDlsym()(system, name) == origin.dli_saddr;
    if (system != nullptr) dlclose(system);
    return found;
  };
  return std::ranges::any_of(kLibraries, same) ? hook : nullptr;
}

}  // namespace

// The real dlsym resolves RTLD_NEXT by its return address, so it must be reached by a tail call.
RDV_HOOK void* dlsym(void* handle, const char* name) noexcept {
  if (void* hook = hookFor(handle, name)) return hook;
  return realDlsym()(handle, name);
}
