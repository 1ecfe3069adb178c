#pragma once

#include <memory>

#include "codec/screen/encode/backend.h"
#include "gpu/runtime/cuda.h"

namespace rdv::screen {

// Runs the encoder's stages on the current device, in a stream that must outlive it.
std::unique_ptr<EncodeBackend> makeGpuMachine(const gpu::Stream& stream);

}  // namespace rdv::screen
