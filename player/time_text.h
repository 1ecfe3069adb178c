// Formats times of the recording as the window shows them and the tools read them.
#pragma once

#include <string>

#include "core/time.h"

namespace rdv::player {

// Formats a time as "1:02.500" or "1:00:02.500". It rounds up, so that seeking to the time shown for a frame finds that
// frame and not the one before.
std::string timeText(Nanoseconds time);
// Adds as many decimals as the time has, as in "0:00.233567".
std::string exactTimeText(Nanoseconds time);

}  // namespace rdv::player
