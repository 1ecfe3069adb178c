#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "codec/codec.h"
#include "codec/screen/format/tables.h"

// Lets bench/train/ see which tokens the CPU encoder codes. Everything else uses makeCpuEncoder in codec/registry.h.
namespace rdv::screen {

// Receives how often each token occurs in one changed plane of one frame, in the order of Tables::ends.
using TokenCountSink = std::function<void(std::span<const uint32_t, kEntries> counts)>;

// Returns the usual CPU encoder, which also calls `sink` on the caller's thread for each plane that it codes.
std::unique_ptr<Encoder> makeTokenCountingEncoder(const EncoderSettings& settings, TokenCountSink sink);

}  // namespace rdv::screen
