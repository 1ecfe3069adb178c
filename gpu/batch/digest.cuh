#pragma once

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "codec/common/digest.h"
#include "gpu/runtime/warp.cuh"

// XXH3 for the pieces of the frame digest (docs/format/digest.md), as frame_stats.cu computes it. For 64 or 128 bytes,
// XXH3 is a sum of independent products, one for each chunk of 16 bytes. So each lane of a warp takes one chunk, and
// shuffles add the products up. The constants are XXH3's own.
namespace rdv::gpu {

inline constexpr int kChunkBytes = 16;

// The first 128 bytes of XXH3's default secret, which is all that it uses at these lengths.
using HashSecret = std::array<uint64_t, 16>;

inline HashSecret hashSecret() {
  std::array<uint8_t, XXH3_SECRET_DEFAULT_SIZE> bytes{};
  XXH3_generateSecret_fromSeed(bytes.data(), 0);
  HashSecret secret{};
  std::memcpy(secret.data(), bytes.data(), sizeof secret);
  return secret;
}

template <int kPieceBytes>
class PieceHasher {
 public:
  static constexpr int kLanes = kPieceBytes / kChunkBytes;

  // `chunk` is the index of this lane's chunk in the piece. XXH3 pairs chunks with the secret from both ends inwards.
  __device__ PieceHasher(const HashSecret& secret, int chunk) {
    const int at = chunk < kLanes / 2 ? 4 * chunk : 4 * (kLanes - 1 - chunk) + 2;
    low_ = secret[at];
    high_ = secret[at + 1];
  }

  // All lanes of the warp must call this. Each gets the hash of the piece that its chunk belongs to.
  __device__ uint64_t operator()(uint4 chunk, uint64_t seed) const {
    const uint64_t a = (uint64_t{chunk.y} << 32 | chunk.x) ^ (low_ + seed);
    const uint64_t b = (uint64_t{chunk.w} << 32 | chunk.z) ^ (high_ - seed);
    uint64_t hash =
        warpSum<kLanes>((a * b) ^ static_cast<uint64_t>(__umul64hi(a, b))) + kPieceBytes * 0x9E3779B185EBCA87;
    hash = (hash ^ hash >> 37) * 0x165667919E3779F9;
    return hash ^ hash >> 32;
  }

 private:
  uint64_t low_;
  uint64_t high_;
};

// Returns a mask of the first `bytes` bytes of a chunk. `bytes` may be negative, or more than a chunk has.
__device__ __forceinline__ uint4 leadingBytes(int bytes) {
  const auto word = [](int n) { return n >= 4 ? ~0U : n <= 0 ? 0U : (1U << (8 * n)) - 1; };
  return {word(bytes), word(bytes - 4), word(bytes - 8), word(bytes - 12)};
}

}  // namespace rdv::gpu
