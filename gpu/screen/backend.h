#pragma once

#include <memory>

#include "codec/screen/encode/backend.h"
#include "gpu/runtime/cuda.h"

// The CUDA backend of the `screen` encoder, which encoder.cpp gives to the shared host code.
namespace rdv::screen {

// Returns a backend that runs the encoder's passes on the current device. The stream must outlive it.
std::unique_ptr<EncodeBackend> makeGpuBackend(const gpu::Stream& stream);

}  // namespace rdv::screen
