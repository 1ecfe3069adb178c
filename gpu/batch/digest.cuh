#pragma once

#include <array>
#include <cstdint>

#include "codec/common/digest.h"
#include "gpu/runtime/warp.cuh"

// XXH3 of 64 or 128 bytes, with 16 bytes in each lane. At these lengths it is a sum of independent products.
namespace rdv::gpu {

inline constexpr int kChunkBytes = 16;

// The start of XXH3's default secret.
using HashSecret = std::array<uint64_t, 16>;
HashSecret hashSecret();

template <int kPieceBytes>
class PieceHasher {
 public:
  static constexpr int kLanes = kPieceBytes / kChunkBytes;

  // XXH3 takes chunks from both ends inwards.
  __device__ PieceHasher(const HashSecret& secret, int chunk) {
    const int at = chunk < kLanes / 2 ? 4 * chunk : 4 * (kLanes - 1 - chunk) + 2;
    low_ = secret[at];
    high_ = secret[at + 1];
  }

  // All lanes of the warp call this; those of one piece get its hash.
  __device__ uint64_t operator()(uint4 chunk, uint64_t seed) const {
    const uint64_t a = (uint64_t{chunk.y} << 32 | chunk.x) ^ (low_ + seed);
    const uint64_t b = (uint64_t{chunk.w} << 32 | chunk.z) ^ (high_ - seed);
    uint64_t hash =
        laneSum<kLanes>((a * b) ^ static_cast<uint64_t>(__umul64hi(a, b))) + kPieceBytes * 0x9E3779B185EBCA87;
    hash = (hash ^ hash >> 37) * 0x165667919E3779F9;
    return hash ^ hash >> 32;
  }

 private:
  uint64_t low_;
  uint64_t high_;
};

// Ones in the first `bytes` bytes of a chunk.
__device__ __forceinline__ uint4 leadingBytes(int bytes) {
  const auto word = [](int n) { return n >= 4 ? ~0U : n <= 0 ? 0U : (1U << (8 * n)) - 1; };
  return {word(bytes), word(bytes - 4), word(bytes - 8), word(bytes - 12)};
}

}  // namespace rdv::gpu
