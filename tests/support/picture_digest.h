#pragma once

#include <cstdint>

#include "codec/common/digest.h"

// Lets tests compute a frame's digest in one call. The codecs never do so, since they keep a sum for each tile.
namespace rdv::test {

inline uint64_t pictureDigest(const Geometry& geometry, const PictureView& picture) {
  uint64_t sum = 0;
  for (int index = 0; index < geometry.tiles; ++index) sum += tileDigest(geometry, geometry.tile(index), picture);
  return sum;
}

}  // namespace rdv::test
