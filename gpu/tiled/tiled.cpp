#include "gpu/tiled/tiled.h"

#include "gpu/step_decoder.h"
#include "gpu/step_encoder.h"

namespace rdv::tiled {

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings, KernelMaker<gpu::EncodeKernels> makeKernels) {
  const Geometry geometry = Geometry::of(settings.format);
  const size_t stepFrames = gpu::framesIn(gpu::kDeviceStepBytes, geometry.bytes);
  return gpu::makeStepEncoder(settings.format, stepFrames, makeKernels(geometry, stepFrames));
}

std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings, KernelMaker<gpu::DecodeKernels> makeKernels) {
  const size_t stepFrames = gpu::budgetSteps(settings).frames;
  return gpu::makeStepDecoder(settings, stepFrames, makeKernels(Geometry::of(settings.format), stepFrames));
}

}  // namespace rdv::tiled
