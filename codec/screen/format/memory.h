#pragma once

#include <algorithm>

#include "codec/common/tiles.h"
#include "codec/screen/format/format.h"
#include "core/limits.h"

// Works out how many reference slots a picture size can afford. The encoder uses only as many as a decoder can hold
// within the default memory limit, and the decoders use the same figures to say how much memory a file needs.
namespace rdv::screen {

// The CPU decoder needs at most this much for the symbols of a tile, if it reads one frame at a time.
inline constexpr uint64_t kDecoderBytesPerTile = 84 << 10;

// Returns the highest number of reference slots that any released encoder uses for this picture size.
inline uint64_t maxSlotsWritten(const Geometry& geometry) {
  return std::min<uint64_t>(kMaxReferenceSlots, kDefaultMaxMemory / 4 / geometry.bytes);
}

// Returns how many reference slots fit beside a decoder's two pictures, symbols and tables.
inline uint64_t slotsWithinDefaultMemory(const Geometry& geometry) {
  constexpr uint64_t kTableBytes = 64 << 20;
  const uint64_t fixedBytes = 2 * geometry.bytes + geometry.tiles * kDecoderBytesPerTile + kTableBytes;
  const uint64_t room = kDefaultMaxMemory - std::min(kDefaultMaxMemory, fixedBytes);
  return std::min(maxSlotsWritten(geometry), room / geometry.bytes);
}

}  // namespace rdv::screen
