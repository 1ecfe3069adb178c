// Defines makeGpuEncoder and makeGpuDecoder of gpu/codecs.h for each tiled codec, by putting its kernels into the
// shared encoder and decoder of gpu/batch/.

#include "gpu/batch/step_decoder.h"
#include "gpu/batch/step_encoder.h"
#include "gpu/codecs.h"
#include "gpu/tiled/kernel_factories.h"

namespace rdv::tiled {
namespace {

using EncodeKernelMaker = std::unique_ptr<gpu::EncodeKernels> (*)(const Geometry&, size_t stepFrames, KeySchedule);
using DecodeKernelMaker = std::unique_ptr<gpu::DecodeKernels> (*)(const Geometry&, size_t stepFrames);

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings, EncodeKernelMaker makeKernels) {
  const Geometry geometry = Geometry::of(settings.format);
  const size_t stepFrames = gpu::framesPerStep(gpu::kDeviceStepBytes, geometry.bytes);
  return gpu::makeStepEncoder(settings.format, stepFrames,
                              makeKernels(geometry, stepFrames, KeySchedule::forSeekTime(settings.seekTime)));
}

std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings, DecodeKernelMaker makeKernels) {
  // Long steps suit the kernels. Pictures that go to the host take more and shorter ones, which keep the bus busy.
  const gpu::StepBudget budget =
      gpu::budgetSteps(settings, {.stepsInFlight = settings.delivery == Delivery::kHost ? 4U : 2U});
  return gpu::makeStepDecoder(settings, budget, makeKernels(Geometry::of(settings.format), budget.frames));
}

}  // namespace
}  // namespace rdv::tiled

#define RDV_DEFINE_GPU_CODEC(space)                                                           \
  std::unique_ptr<rdv::Encoder> rdv::space::makeGpuEncoder(const EncoderSettings& settings) { \
    return tiled::makeGpuEncoder(settings, makeEncodeKernels);                                \
  }                                                                                           \
  std::unique_ptr<rdv::Decoder> rdv::space::makeGpuDecoder(const DecoderSettings& settings) { \
    return tiled::makeGpuDecoder(settings, makeDecodeKernels);                                \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DEFINE_GPU_CODEC)
