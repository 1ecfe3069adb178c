#pragma once

#include "bench/staged_clip.h"
#include "bench/timing.h"

// Measures how fast frames can merely be copied. bench/run.cpp reports each codec's speed as a share of these limits.
// All speeds are in frames a second, and each takes at most a tenth of a second of the budget.
namespace rdv::bench {

// Returns the speed of copying each frame in turn into one picture. The GPU copies frames that are in its memory, and
// the threads of the current pool copy any others.
double measureCopyLimit(const StagedClip& staged, TimeBudget budget);

// The speeds of a large copy between pinned memory and the current device.
struct BusLimit {
  double toDevice = 0;
  double toHost = 0;
};

BusLimit measureBusLimit(const PictureFormat& format, TimeBudget budget);

}  // namespace rdv::bench
