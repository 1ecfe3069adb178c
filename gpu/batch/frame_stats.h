#pragma once

#include <cstdint>

#include "codec/analysis/frame_stats.h"
#include "codec/common/tiles.h"
#include "gpu/batch/step.h"
#include "gpu/runtime/cuda.h"

namespace rdv::gpu {

// Fills a tally for each frame and, unless `changed` is null, a flag for each tile of each frame. Without `changed`
// no frame is compared with the one before.
void survey(const Geometry& geometry, const StepPictures& step, FrameStats* tallies, uint8_t* changed,
            const Stream& stream);

// Fails if the program holds no code for the current device.
cudaError_t probeKernels();

}  // namespace rdv::gpu
