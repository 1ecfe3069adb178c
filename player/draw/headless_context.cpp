#include "player/draw/headless_context.h"

#include <epoxy/egl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "core/error.h"

namespace rdv::player {
namespace {

constexpr EGLint kMaxDevices = 64;

// Epoxy aborts if a function is missing, so the functions of extensions are looked up by hand.
template <class Function>
Function lookUp(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

struct Candidate {
  EGLDeviceEXT device = EGL_NO_DEVICE_EXT;
  bool nvidia = false;
  bool software = false;
  size_t order = 0;  // in EGL's list
};

std::vector<Candidate> findCandidates() {
  const auto queryDevices = lookUp<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto queryString = lookUp<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  std::array<EGLDeviceEXT, kMaxDevices> devices{};
  EGLint count = 0;
  if (queryDevices == nullptr || queryString == nullptr) return {};
  queryDevices(kMaxDevices, devices.data(), &count);
  std::vector<Candidate> candidates;
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    const char* names = queryString(device, EGL_EXTENSIONS);
    const auto has = [&](const char* name) { return names != nullptr && std::strstr(names, name) != nullptr; };
    candidates.push_back({device, has("EGL_NV_device_cuda"), has("EGL_MESA_device_software"), candidates.size()});
  }
  return candidates;
}

bool isCudaDevice(const Candidate& candidate, int index) {
  const auto query = lookUp<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  EGLAttrib value = -1;
  return candidate.nvidia && query(candidate.device, EGL_CUDA_DEVICE_NV, &value) == EGL_TRUE && value == index;
}

// Returns null if the device cannot give an OpenGL 3.3 context.
std::shared_ptr<void> makeCurrentOn(EGLDeviceEXT device) {
  const auto getDisplay = lookUp<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
  EGLDisplay display = getDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return nullptr;
  constexpr std::array<EGLint, 7> kVersion{
      EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  const std::shared_ptr<void> context(eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kVersion.data()),
                                      [display](EGLContext owned) {
                                        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
                                        eglDestroyContext(display, owned);
                                        eglTerminate(display);
                                      });
  const bool current = context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context.get()) == EGL_TRUE;
  return current ? context : nullptr;
}

}  // namespace

HeadlessContext::HeadlessContext(DeviceRequest request) {
  if (!epoxy_has_egl()) throw Error(ErrorKind::kFailed, "cannot draw without a window: libEGL is not installed");
  std::vector<Candidate> candidates = findCandidates();
  std::ranges::sort(candidates, {}, [&](const Candidate& c) {
    const bool asked = request.kind != DeviceRequest::Kind::kCpu && isCudaDevice(c, request.index);
    return std::tuple(!asked, !c.nvidia, c.software, c.order);
  });
  for (const Candidate& candidate : candidates) {
    context_ = makeCurrentOn(candidate.device);
    if (context_) return;
  }
  throw Error(ErrorKind::kFailed,
              "cannot draw without a window: EGL has no device with OpenGL 3.3; Mesa's llvmpipe needs no GPU");
}

}  // namespace rdv::player
