#include "gpu/rdvideo/rdvideo.h"

#include "gpu/rdvideo/kernels.h"

namespace rdv::rdvideo {

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const size_t stepFrames = gpu::framesIn(gpu::kDeviceStepBytes, geometry.bytes);
  return gpu::makeStepEncoder(settings.format, stepFrames, makeEncodeKernels(geometry, stepFrames));
}

std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const size_t stepFrames = gpu::budgetSteps(settings).frames;
  return gpu::makeStepDecoder(settings, stepFrames, makeDecodeKernels(geometry, stepFrames));
}

}  // namespace rdv::rdvideo
