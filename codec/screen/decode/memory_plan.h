#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/common/tiles.h"

// Divides the memory limit among the parts of the CPU decoder. What only makes it faster gets memory that is left even
// if a stream uses all reference slots, so it never decides whether a stream can be decoded.
namespace rdv::screen {

struct MemoryPlan {
  static MemoryPlan of(const Geometry& geometry, uint64_t maxMemory, size_t threads);

  uint64_t minBytes = 0;     // what the decoder cannot do without, apart from the reference slots
  bool roomyStores = false;  // see PlaneStore
  // If it is false, there is one step, which reads the symbols of each frame only when that is to be painted.
  bool readsAhead = false;
  size_t stepFrames = 1;
  uint64_t checkpointBytes = 0;
};

}  // namespace rdv::screen
