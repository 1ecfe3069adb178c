#pragma once

#include <memory>

#include "codec/tiles.h"
#include "gpu/step_decoder.h"
#include "gpu/step_encoder.h"

namespace rdv::rdvideo {

std::unique_ptr<gpu::EncodeKernels> makeEncodeKernels(const Geometry& geometry, size_t stepFrames);
std::unique_ptr<gpu::DecodeKernels> makeDecodeKernels(const Geometry& geometry, size_t stepFrames);

}  // namespace rdv::rdvideo
