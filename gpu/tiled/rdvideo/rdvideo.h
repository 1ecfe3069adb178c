#pragma once

#include <memory>

#include "gpu/tiled/tiled.h"

namespace rdv::rdvideo {

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames);
std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames);

// Both work on the current device.
inline std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings) {
  return tiled::makeGpuEncoder(settings, makeEncodeKernels);
}
inline std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings) {
  return tiled::makeGpuDecoder(settings, makeDecodeKernels);
}

}  // namespace rdv::rdvideo
