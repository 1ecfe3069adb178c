#pragma once

#include <cstdint>

#include "codec/codec.h"
#include "core/error.h"

namespace rdv {

// Why a decoder refuses a packet. A code, since kernels cannot throw.
enum class Damage : uint8_t { kNone, kDigest, kNoKeyFrame, kLength, kValue };

Error damageError(Damage damage);

// For a decoder that may not have this much. It names the flag that lifts the limit.
Error memoryError(uint64_t bytes);
void requireMemory(uint64_t bytes, uint64_t maxMemory);

// Throws unless a CPU decoder can serve these settings with at least one picture.
void requireHostDecoder(const DecoderSettings& settings);

}  // namespace rdv
