#pragma once

#include <cstdint>

#include "codec/common/tiles.h"
#include "gpu/runtime/cuda.h"

// Uploads a picture of which most tiles are on the device already, in the picture before.
namespace rdv::gpu {

// Queues a kernel that writes `to`. It reads the tiles whose flags are set straight from `pinned`, and the others from
// `before`. All three have the standard arrangement and are aligned to 16 bytes. The flags are in pinned memory too.
void patchPicture(const Geometry& geometry, const uint8_t* changed, const uint8_t* pinned, const uint8_t* before,
                  uint8_t* to, const Stream& stream);

}  // namespace rdv::gpu
