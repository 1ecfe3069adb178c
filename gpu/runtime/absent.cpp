// Implements gpu/runtime/device.h, gpu/gl/interop.h and gpu/pixels/ in a build without CUDA, where there is never
// a device.

#include "core/error.h"
#include "gpu/gl/interop.h"
#include "gpu/pixels/channels.h"
#include "gpu/pixels/pack.h"
#include "gpu/pixels/rgb.h"
#include "gpu/runtime/device.h"

namespace rdv::gpu {
namespace {

constexpr const char* kCause = "this build has no CUDA support";

}  // namespace

Inventory findDevices() { return {{}, kCause}; }
void useDevice(int /*index*/) { throw Error(ErrorKind::kFailed, kCause); }
void selectDevice(int /*index*/) noexcept {}
size_t memoryBytesOf(int /*index*/) { throw Error(ErrorKind::kFailed, kCause); }
Block allocatePinned(size_t /*bytes*/) { throw Error(ErrorKind::kFailed, kCause); }
Block allocateDevice(size_t /*bytes*/) { throw Error(ErrorKind::kFailed, kCause); }
void copyBytes(void* /*to*/, const void* /*from*/, size_t /*bytes*/) { throw Error(ErrorKind::kFailed, kCause); }
void copyRows(void* /*to*/, size_t /*toStride*/, const void* /*from*/, size_t /*fromStride*/, size_t /*rowBytes*/,
              size_t /*rows*/) {
  throw Error(ErrorKind::kFailed, kCause);
}
void convertToRgb(const RgbRule& /*rule*/, const PictureFormat& /*format*/, const PictureView& /*picture*/,
                  uint8_t* /*rows*/, ptrdiff_t /*stride*/) {
  throw Error(ErrorKind::kFailed, kCause);
}
void extractChannel(const PictureFormat& /*format*/, const PictureView& /*picture*/, const SampleChannel& /*channel*/,
                    int /*sampleBytes*/, uint8_t* /*rows*/, ptrdiff_t /*stride*/) {
  throw Error(ErrorKind::kFailed, kCause);
}
void packPixels(const PixelArray& /*pixels*/, const PictureFormat& /*format*/, const MutablePictureView& /*picture*/) {
  throw Error(ErrorKind::kFailed, kCause);
}
void waitForDevice() { throw Error(ErrorKind::kFailed, kCause); }
int deviceOfPointer(const void* /*memory*/) { throw Error(ErrorKind::kFailed, kCause); }
int deviceOfGlContext() { throw Error(ErrorKind::kFailed, kCause); }
std::unique_ptr<GlTexture> shareGlTexture(uint32_t /*name*/) { throw Error(ErrorKind::kFailed, kCause); }
std::unique_ptr<GlBuffer> shareGlBuffer(uint32_t /*name*/) { throw Error(ErrorKind::kFailed, kCause); }

}  // namespace rdv::gpu
