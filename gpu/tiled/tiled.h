#pragma once

#include <memory>

#include "codec/codec.h"
#include "codec/common/tiles.h"
#include "codec/tiled/tile_coders.h"

// A tiled codec on the GPU is its work on one tile. The kernels around that are in encode.cuh and decode.cuh.
namespace rdv::gpu {
class EncodeKernels;
class DecodeKernels;
}  // namespace rdv::gpu

namespace rdv::tiled {

template <class Kernels>
using KernelMaker = std::unique_ptr<Kernels> (*)(const Geometry& geometry, size_t stepFrames);

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings, KernelMaker<gpu::EncodeKernels> makeKernels);
std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings, KernelMaker<gpu::DecodeKernels> makeKernels);

}  // namespace rdv::tiled

#define RDV_DECLARE_KERNELS(space)                                                                    \
  namespace rdv::space {                                                                              \
  std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames); \
  std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames); \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DECLARE_KERNELS)
#undef RDV_DECLARE_KERNELS
