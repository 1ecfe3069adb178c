#pragma once

#include <memory>

#include "codec/codec.h"

namespace rdv::screen {

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings);
std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings);

}  // namespace rdv::screen
