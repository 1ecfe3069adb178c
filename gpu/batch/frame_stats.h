#pragma once

#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/common/tiles.h"
#include "gpu/batch/step.h"
#include "gpu/runtime/cuda.h"

// Computes FrameStats on the GPU. Encoders start each step with this, and decoders use it to check digests.
namespace rdv::gpu {

// Queues the work that fills `frameStats` for each frame, and `changed` with a flag for each tile, frame after frame.
// Both are in device memory. If `changed` is null, no frames are compared and only the digests are filled.
void analyseFrames(const Geometry& geometry, const StepPictures& step, FrameStats* frameStats, uint8_t* changed,
                   const Stream& stream);

// Returns an error if the program holds no kernels that the current device can run.
cudaError_t probeKernels();

}  // namespace rdv::gpu
