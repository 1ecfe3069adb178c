#pragma once

#include <cstdint>

#include "codec/tiled/packet.h"
#include "gpu/tiled/square.cuh"

// Stages a tile's data in shared memory for the tiled codecs' kernels. Its fields are only a few bits or bytes each,
// and it may start at any address in its packet. So it is built and read here, and moved to and from global memory in
// aligned 32-bit words, with funnel shifts to make up for the misalignment.
namespace rdv::tiled {

struct TileBytes {
  std::array<uint32_t, (kMaxTileBytes + kTileSlack) / 4> words;

  [[nodiscard]] __device__ uint8_t* bytes() { return reinterpret_cast<uint8_t*>(words.data()); }
  [[nodiscard]] __device__ const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(words.data()); }

  // Returns the 64 bits from bit `at` on.
  [[nodiscard]] __device__ uint64_t window(uint32_t at) const {
    const uint32_t* first = &words[at / 32];
    return __funnelshift_r(first[0], first[1], at) | uint64_t{__funnelshift_r(first[1], first[2], at)} << 32;
  }

  // The whole block calls copyFrom and copyTo, and neither ends with a barrier. copyFrom reads whole words, which is
  // safe since the step's input pads each packet.
  __device__ void copyFrom(const uint8_t* in, uint32_t count) {
    const auto skip = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(in) % 4);
    const auto* from = reinterpret_cast<const uint32_t*>(in - skip);
#pragma unroll 4
    for (uint32_t i = threadIdx.x; 4 * i < count; i += kTileThreads) {
      const uint32_t next = 4 * i + 4 < skip + count ? __ldg(from + i + 1) : 0;
      words[i] = __funnelshift_r(__ldg(from + i), next, 8 * skip);
    }
  }

  __device__ void copyTo(uint8_t* out, uint32_t count) const {
    const uint32_t lead = min(static_cast<uint32_t>(-reinterpret_cast<uintptr_t>(out) % 4), count);
    const uint32_t whole = (count - lead) / 4;
    for (uint32_t i = threadIdx.x; i < whole; i += kTileThreads) {
      reinterpret_cast<uint32_t*>(out + lead)[i] = __funnelshift_r(words[i], words[i + 1], 8 * lead);
    }
    // The few bytes before and after the aligned words are stored one by one.
    const uint32_t edge = threadIdx.x < lead ? threadIdx.x : threadIdx.x + 4 * whole;
    if (edge < count) out[edge] = bytes()[edge];
  }
};

}  // namespace rdv::tiled
