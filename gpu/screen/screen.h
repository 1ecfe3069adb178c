#pragma once

#include <memory>

#include "codec/codec.h"

namespace rdv::screen {

// Only in builds with CUDA. They work on the current device.
std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings);
std::unique_ptr<Decoder> makeGpuDecoder(const DecoderSettings& settings);

}  // namespace rdv::screen
