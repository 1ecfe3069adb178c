// Stands in for the other files of this folder in a build without CUDA.
#include "bench/gpu/probes.h"
#include "bench/gpu/slice_encoder.h"
#include "core/error.h"

namespace rdv::gpu {

constexpr const char* kCause = "this build has no CUDA support";

void copyEach(void* /*to*/, std::span<const uint8_t* const> /*blocks*/, size_t /*bytes*/) {
  throw Error(ErrorKind::kFailed, kCause);
}
size_t usedDeviceBytes() { throw Error(ErrorKind::kFailed, kCause); }
std::unique_ptr<SliceEncoder> makeSliceEncoder(const PictureFormat& /*format*/, std::span<const Picture> /*slices*/) {
  throw Error(ErrorKind::kFailed, kCause);
}

}  // namespace rdv::gpu
