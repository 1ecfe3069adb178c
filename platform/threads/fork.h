#pragma once

#include <cstdint>

namespace rdv {

// Returns a number that is higher in a forked child than it was in the parent. A child has only the thread that called
// fork(), so an object that owns threads compares this with the value at its creation. It costs no system call.
uint32_t forkGeneration();

}  // namespace rdv
