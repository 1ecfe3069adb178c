#pragma once

#include <memory>

#include "codec/registry.h"
#include "gpu/device_request.h"

// Makes the encoders and decoders of codec/registry.h on any device.
namespace rdv {

// Throws if the request names a GPU and the codec runs only on the CPU. It does not start CUDA, so a caller that checks
// this first gives the same message on every machine.
void requireCodecRunsOn(DeviceRequest request, CodecId codec, ErrorKind kind = ErrorKind::kFailed);

// A GPU's encoder or decoder makes its device current in each call, so any thread may use it. With `settings.scalar`
// the CPU is used in any case. These throw ErrorKind::kFailed if the device cannot be used, cannot run the codec or
// is short of memory.
std::unique_ptr<Encoder> makeEncoder(CodecId codec, CudaIndex device, const EncoderSettings& settings);
std::unique_ptr<Decoder> makeDecoder(CodecId codec, CudaIndex device, const DecoderSettings& settings);

// Each codec defines these in its folder of gpu/. They exist only in a build with CUDA, and work on the current device.
#define RDV_DECLARE_GPU_CODEC(space, id, name)                              \
  namespace space {                                                         \
  std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings); \
  std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings); \
  }
RDV_FOR_EACH_GPU_CODEC(RDV_DECLARE_GPU_CODEC)
#undef RDV_DECLARE_GPU_CODEC

}  // namespace rdv
