// Stands in for the functions of GLX and EGL that swap buffers or end a context or a window, however a program finds
// them: by linking, by dlsym, or by a GetProcAddress function.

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
using Drawable = unsigned long;  // of X11
using Lookup = void* (*)(void*, const char*);

constexpr std::array kLibraries{"libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libX11.so.6"};
constexpr int kGlxWidth = 0x801d;
constexpr int kGlxHeight = 0x801e;
constexpr int kEglHeight = 0x3056;
constexpr int kEglWidth = 0x3057;
constexpr int kEglDraw = 0x3059;
constexpr int kEglRead = 0x305a;

Lookup realLookup() {
  static constinit std::atomic<Lookup> found = nullptr;
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) found = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return found;
}

// The function that we stand in for, or any other of those libraries, also where a program has loaded them privately.
void* realFunction(const char* name) {
  void* function = realLookup()(RTLD_NEXT, name);
  for (const char* library : kLibraries) {
    void* handle = function == nullptr ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (handle == nullptr) continue;
    function = realLookup()(handle, name);
    dlclose(handle);
  }
  return function;
}

void* functionOrExtension(const char* name) {
  if (void* function = realFunction(name)) return function;
  const auto getAddress = reinterpret_cast<void* (*)(const char*)>(realFunction("eglGetProcAddress"));
  return getAddress == nullptr ? nullptr : getAddress(name);
}

// Rises whenever a library is loaded or unloaded.
uint64_t libraryChanges() {
  uint64_t changes = 0;
  const auto readFirst = [](dl_phdr_info* info, size_t /*size*/, void* result) {
    *static_cast<uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(readFirst, &changes);
  return changes;
}

// To ask for a library that is not loaded searches the disk, so an answer is kept until the libraries change. Names
// are constants, and known by their addresses.
void* knownFunction(const char* name) {
  struct Known {
    const char* name;
    uint64_t changes;
    void* function;
  };
  static constinit thread_local std::array<Known, 32> known{};
  auto* entry = std::ranges::find_if(known, [&](const Known& k) { return k.name == name || k.name == nullptr; });
  if (entry == known.end()) return functionOrExtension(name);
  const uint64_t changes = libraryChanges();
  if (entry->function == nullptr || entry->changes != changes) *entry = {name, changes, functionOrExtension(name)};
  return entry->function;
}

template <class Result, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  void* function = knownFunction(name);
  return function == nullptr ? Result() : reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

// A context may read from another surface than it draws in, and the recording must show the one that is swapped. So
// this makes the context read from `drawn` while the recorder takes the frame.
template <class Surface>
void recordSwap(const char* makeCurrent, const char* getContext, Handle display, Surface drawn, Surface read, int width,
                int height) {
  void* const context = read == drawn ? nullptr : call<Handle>(getContext);
  if (context != nullptr && call<int>(makeCurrent, display, drawn, drawn, context) == 0) return;
  rdv::hook::beforeSwap(reinterpret_cast<uintptr_t>(drawn), width, height);
  if (context != nullptr) call<int>(makeCurrent, display, drawn, read, context);
}

template <class... More>
unsigned swapEgl(const char* name, Handle display, Handle surface, More... more) {
  if (rdv::hook::wanted() && surface != nullptr && surface == call<Handle>("eglGetCurrentSurface", kEglDraw)) {
    int width = 0;
    int height = 0;
    call<unsigned>("eglQuerySurface", display, surface, kEglWidth, &width);
    call<unsigned>("eglQuerySurface", display, surface, kEglHeight, &height);
    recordSwap("eglMakeCurrent", "eglGetCurrentContext", display, surface,
               call<Handle>("eglGetCurrentSurface", kEglRead), width, height);
  }
  const auto result = call<unsigned>(name, display, surface, more...);
  if (result != 0) rdv::hook::afterSwap();  // which would clear EGL's error
  return result;
}

template <class Result, class... Arguments>
Result changeContext(const char* name, const char* getCurrent, Handle context, Arguments... arguments) {
  if (rdv::hook::wanted() && context != call<Handle>(getCurrent)) rdv::hook::beforeContextChange();
  return call<Result>(name, arguments...);
}

template <class Result, class... Arguments>
Result endContext(const char* name, Arguments... arguments) {
  rdv::hook::beforeContextEnd();
  return call<Result>(name, arguments...);
}

void* hookNamed(const char* name);

void* getAddress(const char* function, const char* name) {
  void* real = call<void*>(function, name);
  void* hook = real == nullptr ? nullptr : hookNamed(name);
  return hook != nullptr ? hook : real;
}

}  // namespace

RDV_HOOK void glXSwapBuffers(Handle display, Drawable drawable) {
  if (rdv::hook::wanted() && drawable != 0 && drawable == call<Drawable>("glXGetCurrentDrawable")) {
    unsigned width = 0;
    unsigned height = 0;
    call<void>("glXQueryDrawable", display, drawable, kGlxWidth, &width);
    call<void>("glXQueryDrawable", display, drawable, kGlxHeight, &height);
    recordSwap("glXMakeContextCurrent", "glXGetCurrentContext", display, drawable,
               call<Drawable>("glXGetCurrentReadDrawable"), static_cast<int>(width), static_cast<int>(height));
  }
  call<void>(__func__, display, drawable);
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

RDV_HOOK void glXDestroyContext(Handle display, Handle context) { endContext<void>(__func__, display, context); }
RDV_HOOK unsigned eglDestroyContext(Handle display, Handle context) {
  return endContext<unsigned>(__func__, display, context);
}
RDV_HOOK unsigned eglTerminate(Handle display) { return endContext<unsigned>(__func__, display); }

RDV_HOOK int XDestroyWindow(Handle display, Drawable window) {  // NOLINT(readability-identifier-naming)
  rdv::hook::beforeSurfaceEnd(window);
  return call<int>(__func__, display, window);
}

RDV_HOOK void glXDestroyWindow(Handle display, Drawable window) {
  rdv::hook::beforeSurfaceEnd(window);
  call<void>(__func__, display, window);
}

RDV_HOOK unsigned eglDestroySurface(Handle display, Handle surface) {
  rdv::hook::beforeSurfaceEnd(reinterpret_cast<uintptr_t>(surface));
  return call<unsigned>(__func__, display, surface);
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

// Browsers bring a libEGL.so of their own, which calls the system's in its turn.
[[gnu::noinline]] void* hookFor(void* handle, const char* name) {
  void* hook = handle == RTLD_NEXT || handle == RTLD_DEFAULT ? nullptr : hookNamed(name);
  Dl_info origin{};
  if (hook == nullptr || dladdr(realLookup()(handle, name), &origin) == 0) return nullptr;
  const auto same = [&](const char* library) {
    void* system = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    const bool found = system != nullptr && realLookup()(system, name) == origin.dli_saddr;
    if (system != nullptr) dlclose(system);
    return found;
  };
  return std::ranges::any_of(kLibraries, same) ? hook : nullptr;
}

}  // namespace

// The real one looks at who has called it, so it must be reached by a jump.
RDV_HOOK void* dlsym(void* handle, const char* name) noexcept {
  if (void* hook = hookFor(handle, name)) return hook;
  return realLookup()(handle, name);
}
