#pragma once

#include <chrono>
#include <cstdint>

// Wall-clock times are in microseconds since 1970 UTC.
namespace rdv {

int64_t wallClockNow();
// Converts a moment of the monotonic clock, by the distance that the two clocks have now.
int64_t wallClockAt(std::chrono::steady_clock::time_point moment);

}  // namespace rdv
