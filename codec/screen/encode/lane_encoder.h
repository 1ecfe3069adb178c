#pragma once

#include <functional>
#include <span>

#include "codec/screen/encode/batch.h"

// Runs the rANS encoder for many segments at once on a CPU. A segment is one serial chain of states, so each lane of a
// SIMD vector follows the chain of another. The bytes are those that RansEncoder writes.
namespace rdv::screen {

inline constexpr int kMaxLaneSegments = 256;  // in one call

// Takes over a segment whose first `symbols` symbols are still to be coded.
using SegmentFinisher = std::function<void(Segment& segment, int symbols, RansEncoder coder)>;

// Codes as much of the segments as pays, from their ends, and gives each one to `finish`.
using LaneEncoder = void (*)(const Batch& batch, std::span<Segment> segments, const SegmentFinisher& finish);

// Returns null if this processor lacks the instructions.
LaneEncoder findLaneEncoder();

}  // namespace rdv::screen
