#pragma once

#include <chrono>
#include <cstdint>

// Reads the wall clock, for the recorders that store when a frame was captured. Times are in microseconds since 1970
// UTC.
namespace rdv {

int64_t wallClockNow();
// Converts a time of the monotonic clock, using the current offset between the two clocks.
int64_t wallClockAt(std::chrono::steady_clock::time_point moment);

}  // namespace rdv
