#pragma once

#include "bench/staged_clip.h"
#include "bench/timing.h"

// Measures how fast frames can merely be copied. bench/run.cpp reports each codec's speed as a share of these limits.
// All speeds are in frames a second. Each is measured for a tenth of a second, or for the budget's time if that is
// less.
namespace rdv::bench {

// Returns the speed of copying each frame in turn into one picture. Frames in device memory are copied by the GPU, and
// all others by the threads of the current pool.
double measureCopyLimit(const StagedClip& staged, TimeBudget budget);

// The speeds of a large copy between pinned memory and the current device.
struct BusLimit {
  double toDevice = 0;
  double toHost = 0;
};

BusLimit measureBusLimit(const PictureFormat& format, TimeBudget budget);

}  // namespace rdv::bench
