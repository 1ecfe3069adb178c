#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// CUDA calls that only the benchmark needs.
namespace rdv::gpu {

// Copies each block in turn to the same place, and waits only for the last.
void copyEach(void* to, std::span<const uint8_t* const> blocks, size_t bytes);

// How much of the current device's memory is taken, by all processes.
size_t usedDeviceBytes();

}  // namespace rdv::gpu
