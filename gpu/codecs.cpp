#include "gpu/codecs.h"

#include "core/advice.h"
#include "gpu/runtime/device.h"

namespace rdv {
namespace {

struct GpuCodec {
  std::unique_ptr<Encoder> (*makeEncoder)(const EncoderSettings&);
  std::unique_ptr<Decoder> (*makeDecoder)(const DecoderSettings&);
};

Error cpuOnlyError(CodecId codec, ErrorKind kind) {
  return {kind, "the " + codecName(codec) + " codec runs only on the CPU" + advise(Advice::kUseCpu)};
}

// In a build without CUDA, useDevice always throws.
GpuCodec codecOnDevice(CodecId codec, int device) {
  if (runsOnlyOnCpu(codec)) throw cpuOnlyError(codec, ErrorKind::kFailed);
  gpu::useDevice(device);
#ifdef RDV_HAVE_CUDA
#define RDV_FIND(space, id, name) \
  if (codec == CodecId::id) return {space::makeGpuEncoder, space::makeGpuDecoder};
  RDV_FOR_EACH_GPU_CODEC(RDV_FIND)
#endif
  throw unknownCodec(codec);
}

}  // namespace

void requireCodecRunsOn(DeviceRequest request, CodecId codec, ErrorKind kind) {
  if (request.kind == DeviceRequest::Kind::kCuda && runsOnlyOnCpu(codec)) throw cpuOnlyError(codec, kind);
}

std::unique_ptr<Encoder> makeEncoder(CodecId codec, CudaIndex device, const EncoderSettings& settings) {
  if (!device || settings.scalar) return makeCpuEncoder(codec, settings);
  return codecOnDevice(codec, *device).makeEncoder(settings);
}

std::unique_ptr<Decoder> makeDecoder(CodecId codec, CudaIndex device, const DecoderSettings& settings) {
  if (!device || settings.scalar) return makeCpuDecoder(codec, settings);
  return codecOnDevice(codec, *device).makeDecoder(settings);
}

}  // namespace rdv
