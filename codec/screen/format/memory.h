#pragma once

#include <algorithm>

#include "codec/common/tiles.h"
#include "codec/screen/format/format.h"
#include "core/limits.h"

// The encoder uses only as many slots as a decoder can hold within the default memory limit.
namespace rdv::screen {

// The CPU decoder needs at most this much for the symbols of a tile, if it reads one frame at a time.
inline constexpr uint64_t kDecoderBytesPerTile = 84 << 10;

// No version of the encoder has used more slots than this.
inline uint64_t mostSlotsWritten(const Geometry& geometry) {
  return std::min<uint64_t>(kMaxSlots, kDefaultMaxMemory / 4 / geometry.bytes);
}

inline uint64_t slotsWithinDefaultMemory(const Geometry& geometry) {
  constexpr uint64_t kTableBytes = 64 << 20;
  const uint64_t fixedBytes = 2 * geometry.bytes + geometry.tiles * kDecoderBytesPerTile + kTableBytes;
  const uint64_t room = kDefaultMaxMemory - std::min(kDefaultMaxMemory, fixedBytes);
  return std::min(mostSlotsWritten(geometry), room / geometry.bytes);
}

}  // namespace rdv::screen
