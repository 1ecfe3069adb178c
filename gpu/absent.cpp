// gpu/device.h in a build without CUDA.
#include "core/error.h"
#include "gpu/device.h"

namespace rdv::gpu {
namespace {

constexpr const char* kCause = "this build has no CUDA support";

}  // namespace

Inventory findDevices() { return {{}, kCause}; }
void useDevice(int /*index*/) { throw Error(Fault::kFailed, kCause); }
Block allocatePinned(size_t /*bytes*/) { throw Error(Fault::kFailed, kCause); }
Block allocateDevice(size_t /*bytes*/) { throw Error(Fault::kFailed, kCause); }
void copyBytes(void* /*to*/, const void* /*from*/, size_t /*bytes*/) { throw Error(Fault::kFailed, kCause); }
size_t usedDeviceBytes() { throw Error(Fault::kFailed, kCause); }

}  // namespace rdv::gpu
