#pragma once

#include <memory>

#include "codec/common/tiles.h"
#include "codec/tiled/key_schedule.h"
#include "codec/tiled/tile_coders.h"

// Declares the functions that make each tiled codec's kernels. The .cu files in the codec's folder define them, by
// instantiating encode.cuh and decode.cuh with the codec's work on one tile. factories.cpp calls them.
namespace rdv::gpu {
class EncodeKernels;
class DecodeKernels;
}  // namespace rdv::gpu

#define RDV_DECLARE_KERNELS(space)                                                                    \
  namespace rdv::space {                                                                              \
  std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames,  \
                                                        tiled::KeySchedule keys);                     \
  std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames); \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DECLARE_KERNELS)
#undef RDV_DECLARE_KERNELS
