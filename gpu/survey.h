#pragma once

#include <array>
#include <cstdint>

#include "codec/survey.h"
#include "codec/tiles.h"
#include "gpu/cuda.h"
#include "gpu/step.h"

namespace rdv::gpu {

// The GPU's FrameSurvey, in a form that tiles add to with atomics, starting from zero.
struct FrameTally {
  uint64_t digest;
  uint32_t changedTiles;
  std::array<uint32_t, kMaxPlanes> setBits;
  std::array<uint32_t, kMaxPlanes> clearBits;

  [[nodiscard]] constexpr LiveComponents live(const Geometry& geometry, int plane) const {
    return LiveComponents::of(geometry.plane[plane].layout, {setBits[plane], ~clearBits[plane]});
  }
};

// Fills a tally for each frame and, unless `changed` is null, a flag for each tile of each frame. Without `changed`
// no frame is compared with the one before.
void survey(const Geometry& geometry, const StepPictures& step, FrameTally* tallies, uint8_t* changed,
            const Stream& stream);

// Fails if the program holds no code for the current device.
cudaError_t probeKernels();

}  // namespace rdv::gpu
