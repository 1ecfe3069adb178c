#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The CUDA calls that only the benchmark needs, for the copy limit and the memory gauge.
namespace rdv::gpu {

// Copies each block in turn to the same place, and waits only for the last.
void copyEach(void* to, std::span<const uint8_t* const> blocks, size_t bytes);

// Returns how much of the current device's memory is in use, by all processes together.
size_t usedDeviceBytes();

}  // namespace rdv::gpu
