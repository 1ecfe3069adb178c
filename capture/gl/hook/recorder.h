// The hook's end of the protocol in capture/gl/protocol.h: it records this process for rdvrec. hooks.cpp calls it
// around the OpenGL functions that it interposes. It loads librdv at the first swap. If anything fails, the program
// goes on without being recorded. All functions may be called on any thread.
#pragma once

#include <cstdint>

namespace rdv::hook {

// Returns false if rdvrec did not start this process, or once the recording is over.
bool isActive();

// These bracket each swap of the current context's surface. The first paces the program and starts to read the frame
// back, and the second collects it.
void beforeSwap(uintptr_t surface, int width, int height);
void afterSwap();

// Collects a frame that is still being read back, which is possible only while its context is current.
void beforeContextChange();
// Also frees the OpenGL objects that the recorder has made.
void beforeContextEnd();
// Lets another surface take over at once if the recorded one is destroyed.
void beforeSurfaceEnd(uintptr_t surface);

}  // namespace rdv::hook
