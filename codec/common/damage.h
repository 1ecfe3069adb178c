#pragma once

#include <cstdint>

#include "codec/codec.h"
#include "core/error.h"

// The errors that all decoders throw, so that every codec and device gives the same messages.
namespace rdv {

// Says why a decoder refuses a packet. It is a code rather than an exception, since kernels cannot throw.
enum class Damage : uint8_t { kNone, kDigest, kNoKeyFrame, kLength, kValue };

Error damageError(Damage damage);

// Returns the error for a decoder that needs `bytes`, which is more than the memory limit allows.
Error memoryError(uint64_t bytes);
// Throws that error if `bytes` exceeds the limit.
void requireMemory(uint64_t bytes, uint64_t maxMemory);

// Throws if the settings ask a CPU decoder for device memory, or if their picture format is invalid.
void requireHostDecoder(const DecoderSettings& settings);

}  // namespace rdv
