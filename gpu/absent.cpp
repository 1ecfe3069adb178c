// gpu/device.h, gpu/gl_texture.h and gpu/slice_encoder.h in a build without CUDA.
#include "core/error.h"
#include "gpu/device.h"
#include "gpu/gl_texture.h"
#include "gpu/slice_encoder.h"

namespace rdv::gpu {
namespace {

constexpr const char* kCause = "this build has no CUDA support";

}  // namespace

Inventory findDevices() { return {{}, kCause}; }
void useDevice(int /*index*/) { throw Error(Fault::kFailed, kCause); }
Block allocatePinned(size_t /*bytes*/) { throw Error(Fault::kFailed, kCause); }
Block allocateDevice(size_t /*bytes*/) { throw Error(Fault::kFailed, kCause); }
void copyBytes(void* /*to*/, const void* /*from*/, size_t /*bytes*/) { throw Error(Fault::kFailed, kCause); }
void copyEach(void* /*to*/, std::span<const uint8_t* const> /*blocks*/, size_t /*bytes*/) {
  throw Error(Fault::kFailed, kCause);
}
size_t usedDeviceBytes() { throw Error(Fault::kFailed, kCause); }
int deviceOfGlContext() { throw Error(Fault::kFailed, kCause); }
std::unique_ptr<GlTexture> shareGlTexture(uint32_t /*name*/) { throw Error(Fault::kFailed, kCause); }
std::unique_ptr<SliceEncoder> makeSliceEncoder(const PictureFormat& /*format*/, std::span<const Picture> /*slices*/) {
  throw Error(Fault::kFailed, kCause);
}

}  // namespace rdv::gpu
