#pragma once

#include <cstdint>

// Records this process for rdvrec, as in capture/gl/protocol.h. It loads librdv at the first swap. If anything fails,
// the program goes on without being recorded. Safe on any thread.
namespace rdv::hook {

// False once there is no more to record, or if rdvrec did not start this process.
bool wanted();

// Around each swap of the current context's surface.
void beforeSwap(uintptr_t surface, int width, int height);
void afterSwap();

void beforeContextChange();
void beforeContextEnd();
void beforeSurfaceEnd(uintptr_t surface);

}  // namespace rdv::hook
