#pragma once

#include "bench/stage.h"
#include "bench/timing.h"

// The speeds of plain copies, in frames a second. They take at most a tenth of a second of the budget.
namespace rdv::bench {

// Each frame of the stage in turn to one picture: on the device for Place::kDevice, or else by the arena's threads.
double copyLimit(const Stage& stage, Budget budget);

// Between pinned memory and the current device.
struct BusLimit {
  double toDevice = 0;
  double toHost = 0;
};

BusLimit busLimit(const PictureFormat& format, Budget budget);

}  // namespace rdv::bench
