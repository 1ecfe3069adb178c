#include "gpu/codecs.h"

#include "gpu/runtime/device.h"

namespace rdv {
namespace {

struct GpuCodec {
  std::unique_ptr<Encoder> (*makeEncoder)(const EncoderSettings&);
  std::unique_ptr<Decoder> (*makeDecoder)(const DecoderSettings&);
};

// In a build without CUDA, useDevice always throws.
GpuCodec codecOnDevice(CodecId codec, int device) {
  gpu::useDevice(device);
#ifdef RDV_HAVE_CUDA
#define RDV_FIND(space, id, name) \
  if (codec == CodecId::id) return {space::makeGpuEncoder, space::makeGpuDecoder};
  RDV_FOR_EACH_GPU_CODEC(RDV_FIND)
#endif
  throw unknownCodec(codec);
}

}  // namespace

std::unique_ptr<Encoder> makeEncoder(CodecId codec, CudaIndex device, const EncoderSettings& settings) {
  if (!device || settings.scalar) return makeCpuEncoder(codec, settings);
  return codecOnDevice(codec, *device).makeEncoder(settings);
}

std::unique_ptr<Decoder> makeDecoder(CodecId codec, CudaIndex device, const DecoderSettings& settings) {
  if (!device || settings.scalar) return makeCpuDecoder(codec, settings);
  return codecOnDevice(codec, *device).makeDecoder(settings);
}

}  // namespace rdv
