#pragma once

#include <bit>
#include <cstdint>

// Reads and writes little-endian fields of up to four bytes at any alignment. The codecs use this on the CPU and in
// kernels.
namespace rdv {

static_assert(std::endian::native == std::endian::little, "pictures hold little-endian words");

constexpr uint32_t loadLittle(const uint8_t* at, int bytes) {
  uint32_t value = 0;
  for (int i = 0; i < bytes; ++i) value |= uint32_t{at[i]} << (8 * i);
  return value;
}

constexpr void storeLittle(uint8_t* at, int bytes, uint32_t value) {
  for (int i = 0; i < bytes; ++i) at[i] = static_cast<uint8_t>(value >> (8 * i));
}

// Returns how many bits the value needs. std::bit_width alone would not compile to the GPU's instruction.
constexpr int bitWidth(uint32_t value) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated()) return 32 - __clz(static_cast<int>(value));
#endif
  return static_cast<int>(std::bit_width(value));
}

}  // namespace rdv
