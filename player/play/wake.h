#pragma once

#include <functional>

namespace rdv::player {

// Tells the thread that draws that there is something new to look at. It may be called on any thread.
using Wake = std::function<void()>;

}  // namespace rdv::player
