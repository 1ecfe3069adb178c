// The callback by which the indexing, decoding and sound threads wake the main loop.
#pragma once

#include <functional>

namespace rdv::player {

// Tells the main thread that there is something new to look at. It may be called on any thread.
using WakeCallback = std::function<void()>;

}  // namespace rdv::player
