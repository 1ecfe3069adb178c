#pragma once

#include <functional>
#include <memory>

#include "codec/archive/model/parameters.h"
#include "codec/codec.h"

// Lets bench/train/ run the encoder from other start values. Everything else uses makeCpuEncoder in codec/registry.h.
namespace rdv::archive {

// Receives the parameters as the models have left them at the end of a group.
using ParameterSink = std::function<void(const Parameters& learnt)>;

// `start` must outlive the encoder. The sink is called at each later key frame, and when the encoder is destroyed.
std::unique_ptr<Encoder> makeTrainingEncoder(const EncoderSettings& settings, const StartValues& start,
                                             ParameterSink sink);

}  // namespace rdv::archive
