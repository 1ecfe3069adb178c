#pragma once

#include <cstdint>
#include <span>

#include "codec/screen/decode/segments.h"

// Reads the photo words of many tiles at once, for the CPU decoder. A segment is one serial chain of rANS states, so
// each lane of a SIMD vector follows the chain of another segment. The result is that of TileSegmentReader::readWords.
namespace rdv::screen {

// With fewer tiles than this, reading them in turn is faster.
inline constexpr size_t kMinLaneTiles = 8;

// Returns whether lanes can read the words at which the reader stands, and whether they are enough to be worth it.
bool suitsLanes(TileSegmentReader& reader, const PlaneSize& size, const uint8_t* packet);

// Reads the words at which each of the readers stands. They must suit lanes, and belong to one plane of one packet.
// Lanes are best used if the tiles with the most words come first.
using LaneReader = void (*)(std::span<TileSegmentReader* const> readers, const FrameRules& rules, const Tables& tables,
                            const uint8_t* packet);

// Returns null if this processor lacks the instructions.
LaneReader findLaneReader();

}  // namespace rdv::screen
